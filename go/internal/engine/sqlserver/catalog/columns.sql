-- A bracket would open a character class in LIKE, so each is escaped, once. max_length counts bytes, and is -1 for max.
SELECT s.name, o.name, c.name,
  TYPE_NAME(c.user_type_id) + CASE
    WHEN c.user_type_id <> c.system_type_id THEN ''
    WHEN t.name IN ('varchar', 'nvarchar', 'varbinary') AND c.max_length = -1 THEN '(max)'
    WHEN t.name IN ('char', 'varchar', 'binary', 'varbinary') THEN '(' + CAST(c.max_length AS varchar(5)) + ')'
    WHEN t.name IN ('nchar', 'nvarchar') THEN '(' + CAST(c.max_length / 2 AS varchar(5)) + ')'
    WHEN t.name IN ('decimal', 'numeric') THEN '(' + CAST(c.precision AS varchar(5)) + ',' + CAST(c.scale AS varchar(5)) + ')'
    WHEN t.name IN ('time', 'datetime2', 'datetimeoffset') THEN '(' + CAST(c.scale AS varchar(5)) + ')'
    ELSE ''
  END,
  c.is_nullable, CAST(p.value AS nvarchar(4000))
FROM sys.all_objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN sys.all_columns c ON c.object_id = o.object_id
LEFT JOIN sys.types t ON t.user_type_id = c.user_type_id
LEFT JOIN sys.extended_properties p
  ON p.class = 1 AND p.major_id = o.object_id AND p.minor_id = c.column_id AND p.name = 'MS_Description'
WHERE o.type IN ('U', 'ET', 'V')
  AND (LOWER(s.name) = LOWER(:schema) OR :schema = '' AND o.is_ms_shipped = 0)
  AND (:table = '' OR LOWER(o.name) = LOWER(:table))
  AND LOWER(o.name) LIKE REPLACE(REPLACE(LOWER(:table_pattern), '\[', '['), '[', '\[') ESCAPE '\'
  AND LOWER(c.name) LIKE REPLACE(REPLACE(LOWER(:column_pattern), '\[', '['), '[', '\[') ESCAPE '\'
ORDER BY s.name, o.name, c.column_id
