SELECT n.nspname,
  CASE WHEN n.nspname ~ '^(pg_|information_schema$)' THEN 'system' WHEN n.nspname = current_schema() THEN 'current' ELSE 'searched' END,
  d.description,
  (n.nspname::text COLLATE "default" ILIKE :pattern ESCAPE '!' OR d.description ILIKE :comment ESCAPE '!')::int
FROM pg_catalog.pg_namespace n
LEFT JOIN pg_catalog.pg_description d ON d.objoid = n.oid AND d.classoid = 'pg_catalog.pg_namespace'::regclass
ORDER BY 1
