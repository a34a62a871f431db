SELECT n.nspname, c.relname, x.relname,
  CASE WHEN i.indisprimary THEN 'PRIMARY KEY' WHEN i.indisunique THEN 'UNIQUE' ELSE 'INDEX' END,
  a.attname,
  concat_ws(' ',
    CASE WHEN k.attnum = 0 THEN pg_catalog.pg_get_indexdef(i.indexrelid, k.position::int, true) END,
    CASE WHEN i.indoption[k.position::int - 1] & 1 = 1 THEN 'DESC' END),
  (k.position > i.indnkeyatts)::int,
  concat_ws(' ',
    'USING ' || NULLIF(m.amname, 'btree'),
    'WHERE ' || pg_catalog.pg_get_expr(i.indpred, i.indrelid, true),
    CASE WHEN NOT i.indisvalid THEN 'INVALID' END),
  d.description
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN pg_catalog.pg_index i ON i.indrelid = c.oid
JOIN pg_catalog.pg_class x ON x.oid = i.indexrelid
JOIN pg_catalog.pg_am m ON m.oid = x.relam
CROSS JOIN LATERAL unnest(i.indkey) WITH ORDINALITY k (attnum, position)
LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.attnum
LEFT JOIN pg_catalog.pg_description d ON d.objoid = x.oid AND d.classoid = 'pg_catalog.pg_class'::regclass
WHERE NOT c.relispartition AND n.nspname IN (:schemas)
  AND (:narrowed = 0 OR c.relname IN (:tables))
  AND (x.relname::text COLLATE "default" ILIKE :pattern ESCAPE '!' OR d.description ILIKE :comment ESCAPE '!')
ORDER BY n.nspname, c.relname, x.relname, k.position
