-- Here and in the other queries, CONVERT gives a collation that ignores case and takes any character.
SELECT schema_name,
  CASE
    WHEN CAST(schema_name AS BINARY) = CAST(DATABASE() AS BINARY) THEN 'current'
    WHEN LOWER(schema_name) IN ('mysql', 'sys', 'information_schema', 'performance_schema') THEN 'system'
    WHEN DATABASE() IS NULL THEN 'searched'
    ELSE 'other'
  END,
  '', CONVERT(schema_name USING utf8mb4) LIKE :pattern ESCAPE '!'
FROM information_schema.schemata
ORDER BY 1
