SELECT table_schema, table_name, column_name, column_type, is_nullable = 'YES', column_comment
FROM information_schema.columns
WHERE (table_schema = COALESCE(NULLIF(:schema, ''), DATABASE())
    OR :schema = '' AND DATABASE() IS NULL AND table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema'))
  AND (:table = '' OR LOWER(table_name) = LOWER(:table))
  AND LOWER(table_name) LIKE LOWER(:table_pattern) ESCAPE X'5C'
  AND LOWER(column_name) LIKE LOWER(:column_pattern) ESCAPE X'5C'
ORDER BY table_schema, table_name, ordinal_position
