-- What row security lets the account do to :table. A row must pass one permissive policy, and all the restrictive ones.
WITH policy AS (
  SELECT polcmd::text AS command, polpermissive AS is_permissive, pg_catalog.pg_get_expr(polqual, polrelid) AS finds,
    pg_catalog.pg_get_expr(COALESCE(polwithcheck, polqual), polrelid) AS takes
  FROM pg_catalog.pg_policy
  WHERE polrelid = pg_catalog.to_regclass(:table)
    AND EXISTS (SELECT FROM unnest(polroles) r WHERE CASE r WHEN 0 THEN true ELSE pg_catalog.pg_has_role(r, 'USAGE') END)
),
reading AS (SELECT * FROM policy WHERE command IN ('r', '*')),
inserting AS (SELECT * FROM policy WHERE command IN ('a', '*'))
SELECT 'showsall' FROM reading HAVING bool_or(finds = 'true') AND bool_and(is_permissive)
UNION
SELECT 'showsinserted'
WHERE NOT EXISTS (SELECT takes FROM inserting WHERE is_permissive EXCEPT SELECT finds FROM reading WHERE is_permissive)
  AND NOT EXISTS (SELECT finds FROM reading WHERE NOT is_permissive EXCEPT SELECT takes FROM inserting WHERE NOT is_permissive)
UNION
SELECT verb FROM policy JOIN (VALUES ('a', 'insert'), ('w', 'update'), ('d', 'delete')) v (code, verb) ON command IN (code, '*')
WHERE is_permissive
