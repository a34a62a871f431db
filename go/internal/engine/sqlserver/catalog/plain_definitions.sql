-- For a server that refuses definitions.sql. It tells only the columns, and so a view counts as unreadable.
SELECT 'table', s.name, o.name, CASE WHEN s.name IN (SCHEMA_NAME(), 'dbo') THEN 1 ELSE 0 END,
  CASE WHEN o.type = 'V' THEN '?' END, c.name, TYPE_NAME(c.system_type_id), NULL,
  {{expression}}
FROM sys.objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN sys.columns c ON c.object_id = o.object_id
LEFT JOIN sys.computed_columns g ON g.object_id = c.object_id AND g.column_id = c.column_id
WHERE o.type IN ('U', 'V') AND (o.name IN (:tables) OR '*' IN (:tables))
ORDER BY o.object_id, c.column_id
