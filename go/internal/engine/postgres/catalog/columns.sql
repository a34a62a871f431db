SELECT n.nspname, c.relname, a.attname, pg_catalog.format_type(a.atttypid, a.atttypmod), (NOT a.attnotnull)::int,
  pg_catalog.col_description(c.oid, a.attnum)
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
  AND (lower(n.nspname) = lower(:schema) OR :schema = '' AND n.nspname !~ '^(pg_|information_schema$)')
  AND lower(:table) IN ('', lower(c.relname))
  AND lower(c.relname::text COLLATE "default") LIKE lower(:table_pattern)
  AND lower(a.attname::text COLLATE "default") LIKE lower(:column_pattern)
ORDER BY n.nspname, c.relname, a.attnum
