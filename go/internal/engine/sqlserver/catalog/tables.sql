-- A bracket would open a character class in LIKE, so each is escaped, once.
SELECT s.name, o.name, k.kind, CAST(p.value AS nvarchar(4000))
FROM sys.all_objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
CROSS APPLY (SELECT CASE o.type WHEN 'V' THEN 'view' ELSE 'table' END) k (kind)
LEFT JOIN sys.extended_properties p
  ON p.class = 1 AND p.major_id = o.object_id AND p.minor_id = 0 AND p.name = 'MS_Description'
WHERE o.type IN ('U', 'ET', 'V')
  AND :kind IN ('', k.kind)
  AND (LOWER(s.name) = LOWER(:schema) OR :schema = '' AND o.is_ms_shipped = 0)
  AND (:table = '' OR LOWER(o.name) = LOWER(:table))
  AND LOWER(o.name) LIKE REPLACE(REPLACE(LOWER(:table_pattern), '\[', '['), '[', '\[') ESCAPE '\'
ORDER BY s.name, o.name
