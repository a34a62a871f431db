SELECT n.nspname, c.relname,
  CASE c.relkind WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED VIEW' WHEN 'f' THEN 'FOREIGN TABLE' END,
  d.description
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_catalog.pg_description d ON d.objoid = c.oid AND d.classoid = 'pg_catalog.pg_class'::regclass AND d.objsubid = 0
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition AND n.nspname IN (:schemas)
  AND :kind IN ('', CASE WHEN c.relkind IN ('v', 'm') THEN 'view' ELSE 'table' END)
  AND (:table = '' OR lower(c.relname::text COLLATE "default") = lower(:table))
  AND (c.relname::text COLLATE "default" ILIKE :pattern ESCAPE '!' OR d.description ILIKE :comment ESCAPE '!')
ORDER BY 1, 2
