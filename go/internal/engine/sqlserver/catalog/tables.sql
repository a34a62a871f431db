-- Here and in the other queries the schemas are not listed, since a request takes at most 2,100 parameters.
SELECT s.name, o.name, CASE o.type WHEN 'V' THEN 'VIEW' WHEN 'ET' THEN 'EXTERNAL TABLE' END, CAST(d.value AS nvarchar(4000))
FROM sys.all_objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
LEFT JOIN sys.extended_properties d
  ON d.class = 1 AND d.major_id = o.object_id AND d.minor_id = 0 AND d.name = 'MS_Description'
WHERE o.type IN ('U', 'ET', 'V') AND (s.name = :schema OR :schema = '' AND o.is_ms_shipped = 0)
  AND :kind IN ('', CASE o.type WHEN 'V' THEN 'view' ELSE 'table' END)
  AND (:table = '' OR LOWER(o.name) = LOWER(:table))
  AND (LOWER(o.name) LIKE LOWER(:pattern) ESCAPE '!' OR LOWER(CAST(d.value AS nvarchar(4000))) LIKE LOWER(:comment) ESCAPE '!')
ORDER BY s.name, o.name
