-- A name without a schema means a temporary table first, and then the files in the order in which they were opened.
-- A key may spell its parent in any case, and may leave out the parent's columns to mean its primary key.
WITH rel AS MATERIALIZED (
  SELECT t.schema, t.name, t.type, t.wr, d.file
  FROM pragma_table_list(:table) t JOIN pragma_database_list d ON d.name = t.schema
  WHERE :schema = '' OR t.schema = :schema COLLATE NOCASE
  ORDER BY t.schema <> 'temp', d.seq LIMIT 1
),
link AS MATERIALIZED (
  SELECT r.schema, t.name AS child, k.*,
    coalesce((SELECT name FROM pragma_table_list(k."table") WHERE schema = r.schema), k."table") AS parent
  FROM rel r CROSS JOIN pragma_table_list t CROSS JOIN pragma_foreign_key_list(t.name, t.schema) k
  WHERE t.schema = r.schema AND t.type = 'table' AND (t.name = r.name OR k."table" = r.name COLLATE NOCASE)
)
SELECT 'table', schema, name, 0, CASE type WHEN 'view' THEN 'view' WHEN 'virtual' THEN 'foreign' WHEN 'shadow' THEN 'internal' END,
  iif(file = '', 'named temporary', 'named') || iif(type = 'table' AND NOT wr, ' rowid', ''),
  NULL, NULL, NULL, iif(schema = 'main', NULL, file)
FROM rel
UNION ALL
SELECT 'column', r.schema, r.name, c.cid, c.name,
  iif(c."notnull", '', 'nullable') || CASE c.hidden WHEN 0 THEN '' WHEN 1 THEN ' invisible' WHEN 2 THEN ' generated virtual' ELSE ' generated' END
    || iif(c.pk = 1 AND NOT EXISTS (SELECT 1 FROM pragma_index_list(r.name, r.schema) WHERE origin = 'pk'), ' identity', ''),
  c.type, lower(c.type), NULL, NULL
FROM rel r CROSS JOIN pragma_table_xinfo(r.name, r.schema) c
UNION ALL
SELECT 'unique', r.schema, r.name, c.pk, 'PRIMARY', 'primary', c.name, NULL, NULL, NULL
FROM rel r CROSS JOIN pragma_table_xinfo(r.name, r.schema) c WHERE c.pk > 0
UNION ALL
SELECT 'unique', r.schema, r.name, c.seqno, i.name, iif(i.partial, 'partial', ''), c.name, NULL, NULL, NULL
FROM rel r CROSS JOIN pragma_index_list(r.name, r.schema) i CROSS JOIN pragma_index_info(i.name, r.schema) c
WHERE i."unique" AND i.origin <> 'pk'
UNION ALL
SELECT 'reference', schema, child, seq, id,
  iif((SELECT foreign_keys FROM pragma_foreign_keys), on_delete || ',' || on_update, 'NO ACTION,NO ACTION'), "from", schema, parent,
  coalesce("to", (SELECT name FROM pragma_table_info(parent, link.schema) WHERE pk = seq + 1))
FROM link
UNION ALL
SELECT 'trigger', r.schema, r.name, 0, g.name, NULL, g.sql, NULL, NULL, NULL
FROM rel r JOIN (SELECT 'main' AS home, * FROM main.sqlite_schema UNION ALL SELECT 'temp', * FROM sqlite_temp_schema) g
  ON g.type = 'trigger' AND g.tbl_name = r.name COLLATE NOCASE AND g.home IN (r.schema, 'temp')
