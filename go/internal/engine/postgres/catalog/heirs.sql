WITH RECURSIVE heir (oid) AS (
  SELECT inhrelid FROM pg_catalog.pg_inherits
  WHERE inhparent = pg_catalog.to_regclass(pg_catalog.quote_ident(:schema) || '.' || pg_catalog.quote_ident(:table))
  UNION
  SELECT i.inhrelid FROM heir JOIN pg_catalog.pg_inherits i ON i.inhparent = heir.oid
)
SELECT n.nspname::text, c.relname::text
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.oid = ANY (ARRAY(TABLE heir)) AND c.relpersistence <> 't'
ORDER BY c.oid
