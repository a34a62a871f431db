SELECT n.nspname, c.relname, k.kind, pg_catalog.obj_description(c.oid, 'pg_class')
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN (VALUES ('r', 'table'), ('p', 'table'), ('f', 'table'), ('v', 'view'), ('m', 'view')) k (relkind, kind)
  ON k.relkind = c.relkind::text
WHERE NOT c.relispartition
  AND :kind IN ('', k.kind)
  AND (lower(n.nspname) = lower(:schema) OR :schema = '' AND n.nspname !~ '^(pg_|information_schema$)')
  AND lower(:table) IN ('', lower(c.relname))
  AND lower(c.relname::text COLLATE "default") LIKE lower(:table_pattern)
ORDER BY 1, 2
