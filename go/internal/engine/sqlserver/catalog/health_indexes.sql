WITH ix AS (
  SELECT i.*, SCHEMA_NAME(t.schema_id) AS schema_name, t.name AS table_name,
    (SELECT CONCAT(c.column_id, ' ', c.is_descending_key, ',') FROM sys.index_columns c
     WHERE c.object_id = i.object_id AND c.index_id = i.index_id AND c.key_ordinal > 0 ORDER BY c.key_ordinal FOR XML PATH('')) AS parts
  FROM sys.indexes i JOIN sys.tables t ON t.object_id = i.object_id AND t.is_ms_shipped = 0
  WHERE i.type IN (1, 2) AND i.is_hypothetical = 0 AND :schema IN ('', SCHEMA_NAME(t.schema_id))
)
SELECT 'invalid_index' AS kind, schema_name, table_name, CAST(name AS nvarchar(max)) COLLATE DATABASE_DEFAULT AS object,
  CAST(NULL AS nvarchar(128)) AS other,
  CAST('ALTER INDEX {object} ON {table} REBUILD' AS nvarchar(max)) AS fix
FROM ix WHERE is_disabled = 1
UNION ALL
SELECT 'duplicate_index', a.schema_name, a.table_name, a.name, MIN(b.name), 'DROP INDEX {object} ON {table}'
FROM ix a JOIN ix b ON b.object_id = a.object_id AND b.index_id <> a.index_id AND LEFT(b.parts, LEN(a.parts)) = a.parts
WHERE a.type = 2 AND a.is_unique = 0 AND a.is_disabled = 0 AND b.is_disabled = 0 AND a.has_filter = 0 AND b.has_filter = 0
  AND (a.parts <> b.parts AND b.type = 2 OR a.parts = b.parts AND (b.is_unique = 1 OR b.index_id < a.index_id))
  AND NOT EXISTS (
    SELECT column_id FROM sys.index_columns WHERE object_id = a.object_id AND index_id = a.index_id AND is_included_column = 1
    EXCEPT SELECT column_id FROM sys.index_columns WHERE object_id = b.object_id AND index_id = b.index_id)
GROUP BY a.schema_name, a.table_name, a.name
UNION ALL
SELECT 'unindexed_foreign_key', SCHEMA_NAME(k.schema_id), OBJECT_NAME(k.parent_object_id), c.names, OBJECT_NAME(k.referenced_object_id),
  'CREATE INDEX ' + QUOTENAME(LEFT('ix_' + k.name COLLATE DATABASE_DEFAULT, 128)) + ' ON {table} (' + c.names COLLATE DATABASE_DEFAULT + ')'
FROM sys.foreign_keys k
CROSS APPLY (SELECT STUFF((
  SELECT ', ' + QUOTENAME(COL_NAME(f.parent_object_id, f.parent_column_id)) FROM sys.foreign_key_columns f
  WHERE f.constraint_object_id = k.object_id ORDER BY f.constraint_column_id FOR XML PATH(''), TYPE).value('.', 'nvarchar(max)'), 1, 2, '')) c (names)
WHERE k.is_ms_shipped = 0 AND :schema IN ('', SCHEMA_NAME(k.schema_id)) AND NOT EXISTS (
  SELECT 1 FROM sys.foreign_key_columns f
  JOIN sys.index_columns i ON i.object_id = f.parent_object_id AND i.column_id = f.parent_column_id AND i.key_ordinal = 1
  WHERE f.constraint_object_id = k.object_id)
