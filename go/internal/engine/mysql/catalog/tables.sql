SELECT table_schema, table_name, IF(table_type LIKE '%VIEW', 'view', 'table'), IF(table_type LIKE '%VIEW', '', table_comment)
FROM information_schema.tables
WHERE table_type <> 'SEQUENCE'
  AND :kind IN ('', IF(table_type LIKE '%VIEW', 'view', 'table'))
  AND (table_schema = COALESCE(NULLIF(:schema, ''), DATABASE())
    OR :schema = '' AND DATABASE() IS NULL AND table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema'))
  AND (:table = '' OR LOWER(table_name) = LOWER(:table))
  AND LOWER(table_name) LIKE LOWER(:table_pattern) ESCAPE X'5C'
ORDER BY 1, 2
