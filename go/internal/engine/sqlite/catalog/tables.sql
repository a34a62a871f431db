SELECT 'main', name, type, ''
FROM sqlite_schema
WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
  AND :kind IN ('', type)
  AND lower(:schema) IN ('', 'main')
  AND lower(:table) IN ('', lower(name))
  AND name LIKE :table_pattern ESCAPE '\'
ORDER BY name
