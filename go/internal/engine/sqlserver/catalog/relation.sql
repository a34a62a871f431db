-- A temporary table is in tempdb, and so is not found. The collations reconcile names with the catalog's own words.
-- A foreign key shows only to an account with some right to the table that holds it, and a security policy only with
-- VIEW DEFINITION. Without that, a cascade may reach rows that no query shows.
-- An INSERT without a list of columns passes over identity and computed columns, and those of a column set.
-- A vector poses as varbinary, and an encrypted column as its plain type. The driver gives neither in that form.
WITH rel AS (
  SELECT o.object_id AS id, s.name COLLATE DATABASE_DEFAULT AS nsp, o.name COLLATE DATABASE_DEFAULT AS rel, o.type, o.create_date AS created,
    QUOTENAME(s.name) + '.' + QUOTENAME(o.name) AS path
  FROM sys.objects o JOIN sys.schemas s ON s.schema_id = o.schema_id
  WHERE o.object_id = OBJECT_ID(CASE WHEN :schema = '' THEN '' ELSE QUOTENAME(:schema) + '.' END + QUOTENAME(:table))
    AND o.type IN ('U', 'ET', 'V', 'SN')
)
SELECT 'table', nsp, rel, 0,
  CAST(CASE
    WHEN type IN ('V', 'SN') THEN 'view'
    WHEN type = 'ET' THEN 'foreign'
    WHEN OBJECTPROPERTY(id, 'TableTemporalType') = 2 THEN 'versioned'
  END AS nvarchar(128)) COLLATE DATABASE_DEFAULT,
  CAST('named'
    + CASE WHEN EXISTS (SELECT 1 FROM sys.security_predicates p WHERE p.target_object_id = id)
        OR EXISTS (SELECT 1 FROM sys.masked_columns m WHERE m.object_id = id AND m.is_masked = 1)
          AND ISNULL(HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'UNMASK'), 0) = 0 THEN ' secured' ELSE '' END
    + CASE WHEN OBJECTPROPERTY(id, 'TableHasForeignRef') = 0
        OR HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'VIEW DEFINITION') = 1
        OR HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'SELECT') = 1 AND NOT EXISTS (
          SELECT 1 FROM sys.foreign_keys f
          WHERE f.referenced_object_id = id AND (f.delete_referential_action > 0 OR f.update_referential_action > 0))
      THEN '' ELSE ' hideschildren' END
    + CASE WHEN HAS_PERMS_BY_NAME(path, 'OBJECT', 'SELECT') = 1 THEN '' ELSE ' unreadable' END
    AS nvarchar(128)) COLLATE DATABASE_DEFAULT,
  CAST((SELECT SUM(p.rows) FROM sys.partitions p WHERE p.object_id = id AND p.index_id IN (0, 1)) AS nvarchar(300)) COLLATE DATABASE_DEFAULT,
  CAST((SELECT SUM(a.used_pages) * 8192 FROM sys.partitions p JOIN sys.allocation_units a ON a.container_id = p.partition_id
    WHERE p.object_id = id AND p.index_id IN (0, 1)) AS nvarchar(128)) COLLATE DATABASE_DEFAULT,
  CAST(CONCAT(CONVERT(varchar(30), created, 126), '/', id) AS nvarchar(128)) COLLATE DATABASE_DEFAULT,
  CAST(NULL AS nvarchar(4000)) COLLATE DATABASE_DEFAULT
FROM rel
UNION ALL
SELECT 'column', nsp, rel, c.column_id, c.name,
  CASE WHEN c.is_nullable = 1 THEN 'nullable' ELSE '' END
    + CASE WHEN c.is_computed = 1 OR c.system_type_id = 189 OR c.generated_always_type > 0 OR c.is_column_set = 1 THEN ' generated' ELSE '' END
    + CASE WHEN c.is_identity = 1 THEN ' identity always' ELSE '' END
    + CASE WHEN c.is_hidden = 1 OR c.is_identity = 1 OR c.is_computed = 1
        OR c.is_sparse = 1 AND EXISTS (SELECT 1 FROM sys.columns x WHERE x.object_id = id AND x.is_column_set = 1)
      THEN ' invisible' ELSE '' END,
  CASE WHEN c.encryption_type IS NOT NULL THEN 'encrypted ' ELSE '' END + t.name + CASE
    WHEN t.name IN ('varchar', 'nvarchar', 'varbinary') AND c.max_length = -1 THEN '(max)'
    WHEN t.name IN ('char', 'varchar', 'binary', 'varbinary') THEN '(' + CAST(c.max_length AS varchar(5)) + ')'
    WHEN t.name IN ('nchar', 'nvarchar') THEN '(' + CAST(c.max_length / 2 AS varchar(5)) + ')'
    WHEN t.name IN ('decimal', 'numeric') THEN '(' + CAST(c.precision AS varchar(5)) + ',' + CAST(c.scale AS varchar(5)) + ')'
    WHEN t.name IN ('time', 'datetime2', 'datetimeoffset') THEN '(' + CAST(c.scale AS varchar(5)) + ')'
    ELSE ''
  END,
  t.name, c.collation_name, CAST(d.value AS nvarchar(4000))
FROM rel
JOIN sys.columns c ON c.object_id = id
LEFT JOIN sys.types t ON t.user_type_id = CASE WHEN c.system_type_id = 240 OR c.user_type_id < 256 THEN c.user_type_id ELSE c.system_type_id END
LEFT JOIN sys.extended_properties d ON d.class = 1 AND d.major_id = id AND d.minor_id = c.column_id AND d.name = 'MS_Description'
UNION ALL
SELECT 'unique', nsp, rel, k.key_ordinal, i.name,
  CASE WHEN i.is_primary_key = 1 THEN 'primary' WHEN i.has_filter = 1 THEN 'partial' ELSE '' END
    + CASE WHEN i.ignore_dup_key = 1 THEN ' skips' ELSE '' END,
  COL_NAME(id, k.column_id), NULL, NULL, NULL
FROM rel
JOIN sys.indexes i ON i.object_id = id AND i.is_unique = 1 AND i.is_disabled = 0
JOIN sys.index_columns k ON k.object_id = id AND k.index_id = i.index_id AND k.key_ordinal > 0
UNION ALL
SELECT 'reference', OBJECT_SCHEMA_NAME(f.parent_object_id), OBJECT_NAME(f.parent_object_id), k.constraint_column_id, f.name,
  REPLACE(f.delete_referential_action_desc + ',' + f.update_referential_action_desc, '_', ' '),
  COL_NAME(k.parent_object_id, k.parent_column_id), OBJECT_SCHEMA_NAME(f.referenced_object_id),
  OBJECT_NAME(f.referenced_object_id), COL_NAME(k.referenced_object_id, k.referenced_column_id)
FROM rel
JOIN sys.foreign_keys f ON id IN (f.parent_object_id, f.referenced_object_id) AND f.is_disabled = 0
JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
UNION ALL
SELECT 'trigger', nsp, rel, 0, g.name,
  CASE WHEN g.is_instead_of_trigger = 1 THEN 'instead' ELSE 'after' END
    + CASE WHEN OBJECTPROPERTY(g.object_id, 'ExecIsInsertTrigger') = 1 THEN ' insert' ELSE '' END
    + CASE WHEN OBJECTPROPERTY(g.object_id, 'ExecIsUpdateTrigger') = 1 THEN ' update' ELSE '' END
    + CASE WHEN OBJECTPROPERTY(g.object_id, 'ExecIsDeleteTrigger') = 1 THEN ' delete' ELSE '' END,
  NULL, NULL, NULL, NULL
FROM rel JOIN sys.triggers g ON g.parent_id = id AND g.parent_class = 1 AND g.is_disabled = 0
