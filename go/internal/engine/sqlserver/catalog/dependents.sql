-- Nothing cascades here: a DROP fails while a key or a schema-bound object needs its target, and leaves other users of it broken.
-- Without the permission, the list of dependencies would be empty.
IF :kind IN ('table', 'view') AND COALESCE(HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'VIEW DEFINITION'), 0) = 0
  RAISERROR('VIEW DEFINITION is needed on the database.', 16, 1);
WITH target AS (
  SELECT o.object_id, o.name, COALESCE(COLUMNPROPERTY(o.object_id, :column, 'ColumnId'), 0) AS column_id
  FROM sys.objects o
  WHERE :kind IN ('table', 'view')
    AND o.object_id = OBJECT_ID(CASE WHEN :schema = '' THEN '' ELSE QUOTENAME(:schema) + '.' END + QUOTENAME(:name))
)
SELECT 'self' AS fate, CAST(:kind AS nvarchar(20)) AS kind, name COLLATE DATABASE_DEFAULT AS name, NULL AS source, NULL AS [rows],
  CAST(NULL AS bigint) AS bytes
FROM target
UNION ALL
SELECT 'self', 'database', d.name COLLATE DATABASE_DEFAULT, NULL, NULL, NULL FROM sys.databases d WHERE :kind = 'database' AND d.name = :name
UNION ALL
SELECT 'self', 'schema', s.name, NULL, NULL, NULL FROM sys.schemas s WHERE :kind = 'schema' AND s.name = :name
UNION ALL
SELECT 'restricts', CASE o.type WHEN 'U' THEN 'table' WHEN 'V' THEN 'view' ELSE 'object' END, o.name, NULL, NULL, NULL
FROM sys.objects o WHERE :kind = 'schema' AND o.schema_id = SCHEMA_ID(:name) AND o.parent_object_id = 0
UNION ALL
SELECT 'dropped', 'trigger', g.name, NULL, NULL, NULL FROM target t JOIN sys.triggers g ON g.parent_id = t.object_id WHERE :column = ''
UNION ALL
SELECT DISTINCT 'restricts', 'foreign key', OBJECT_NAME(k.parent_object_id) + '.' + OBJECT_NAME(k.constraint_object_id), NULL, NULL, NULL
FROM target t JOIN sys.foreign_key_columns k ON k.referenced_object_id = t.object_id
WHERE :column = '' AND k.parent_object_id <> t.object_id OR k.referenced_column_id = t.column_id
UNION ALL
SELECT DISTINCT 'restricts', 'foreign key', OBJECT_NAME(k.parent_object_id) + '.' + OBJECT_NAME(k.constraint_object_id), NULL, NULL, NULL
FROM target t JOIN sys.foreign_key_columns k ON k.parent_object_id = t.object_id AND k.parent_column_id = t.column_id
UNION ALL
SELECT 'restricts', 'constraint', OBJECT_NAME(c.default_object_id), NULL, NULL, NULL
FROM target t JOIN sys.columns c ON c.object_id = t.object_id AND c.column_id = t.column_id AND c.default_object_id <> 0
UNION ALL
SELECT DISTINCT 'restricts', CASE WHEN k.name IS NULL THEN 'column' ELSE 'constraint' END,
  COALESCE(k.name, COL_NAME(d.referencing_id, d.referencing_minor_id)), NULL, NULL, NULL
FROM target t
JOIN sys.sql_expression_dependencies d ON d.referenced_id = t.object_id AND d.referenced_minor_id = t.column_id
LEFT JOIN sys.check_constraints k ON k.object_id = d.referencing_id AND k.parent_object_id = t.object_id
WHERE t.column_id > 0 AND (k.name IS NOT NULL OR d.referencing_id = t.object_id AND d.referencing_class = 1)
UNION ALL
SELECT DISTINCT 'restricts', 'index', i.name, NULL, NULL, NULL
FROM target t
JOIN sys.index_columns c ON c.object_id = t.object_id AND c.column_id = t.column_id
JOIN sys.indexes i ON i.object_id = c.object_id AND i.index_id = c.index_id
UNION ALL
SELECT DISTINCT CASE d.is_schema_bound_reference WHEN 1 THEN 'restricts' ELSE 'broken' END,
  CASE o.type WHEN 'V' THEN 'view' WHEN 'P' THEN 'procedure' WHEN 'TR' THEN 'trigger' ELSE 'function' END, o.name, NULL, NULL, NULL
FROM target t
JOIN sys.sql_expression_dependencies d ON d.referenced_id = t.object_id
JOIN sys.objects o ON o.object_id = d.referencing_id AND o.object_id <> t.object_id AND o.parent_object_id <> t.object_id
WHERE d.is_schema_bound_reference = 0 OR d.referenced_minor_id = t.column_id
ORDER BY 2, 3
