SELECT 'main', name, CASE WHEN type = 'view' THEN 'VIEW' WHEN rootpage = 0 THEN 'VIRTUAL TABLE' END, ''
FROM sqlite_schema
WHERE type IN ('table', 'view') AND (name NOT LIKE 'sqlite!_%' ESCAPE '!' OR :table <> '')
  AND :kind IN ('', type)
  AND lower(:table) IN ('', lower(name))
  AND name LIKE :pattern ESCAPE '!'
ORDER BY name
