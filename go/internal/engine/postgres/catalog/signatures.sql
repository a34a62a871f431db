-- A body in standard SQL is kept only as a parse tree.
SELECT n.nspname, p.proname, pg_catalog.pg_get_function_arguments(p.oid), pg_catalog.pg_get_function_result(p.oid), d.description,
  CASE WHEN :bodies = 1 AND p.prokind <> 'a' THEN COALESCE(NULLIF(p.prosrc, ''), pg_catalog.pg_get_functiondef(p.oid)) END,
  0
FROM pg_catalog.pg_proc p
JOIN pg_catalog.pg_namespace n ON n.oid = p.pronamespace
LEFT JOIN pg_catalog.pg_description d ON d.objoid = p.oid AND d.classoid = 'pg_catalog.pg_proc'::regclass
WHERE n.nspname IN (:schemas)
  AND :kind = CASE p.prokind WHEN 'p' THEN 'procedure' ELSE 'function' END
  AND (p.proname::text COLLATE "default" ILIKE :pattern ESCAPE '!' OR d.description ILIKE :comment ESCAPE '!')
ORDER BY 1, 2, 3
