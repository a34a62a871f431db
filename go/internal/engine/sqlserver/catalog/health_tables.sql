-- A file's size and its limit count pages of 8 kB. A temporal table's history may not have a key.
SELECT 'no_key' AS kind, SCHEMA_NAME(t.schema_id) AS schema_name, t.name AS table_name, CAST(NULL AS nvarchar(128)) AS object,
  CAST(NULL AS bigint) AS value, CAST(NULL AS bigint) AS total, CAST(N'ALTER TABLE {table} ADD PRIMARY KEY (…)' AS nvarchar(400)) AS fix
FROM sys.tables t
WHERE t.is_ms_shipped = 0 AND :schema IN ('', SCHEMA_NAME(t.schema_id))
  AND COALESCE(OBJECTPROPERTY(t.object_id, 'TableTemporalType'), 0) <> 1
  AND NOT EXISTS (SELECT 1 FROM sys.indexes i WHERE i.object_id = t.object_id AND i.is_unique = 1 AND i.has_filter = 0)
UNION ALL
SELECT CASE k.is_disabled WHEN 1 THEN 'unenforced' ELSE 'unvalidated' END, SCHEMA_NAME(k.schema_id), OBJECT_NAME(k.parent_object_id), k.name,
  NULL, NULL, 'ALTER TABLE {table} WITH CHECK CHECK CONSTRAINT {object}'
FROM (
  SELECT name, schema_id, parent_object_id, is_disabled FROM sys.foreign_keys WHERE is_not_trusted = 1 AND is_not_for_replication = 0
  UNION ALL
  SELECT name, schema_id, parent_object_id, is_disabled FROM sys.check_constraints WHERE is_not_trusted = 1 AND is_not_for_replication = 0
) k
WHERE :schema IN ('', SCHEMA_NAME(k.schema_id))
UNION ALL
SELECT 'file_limit', NULL, NULL, f.name COLLATE DATABASE_DEFAULT, 8192 * CAST(f.size AS bigint), 8192 * CAST(f.max_size AS bigint),
  'ALTER DATABASE ' + QUOTENAME(DB_NAME()) + ' MODIFY FILE (NAME = {object}, MAXSIZE = UNLIMITED)'
FROM sys.database_files f WHERE f.max_size > 0 AND f.size >= 0.8 * f.max_size
