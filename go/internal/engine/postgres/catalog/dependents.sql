-- The walk is the server's own for a DROP: a part that depends on something takes its whole along, as a view's rule does.
WITH RECURSIVE named AS (
  SELECT CASE :schema::text WHEN '' THEN '' ELSE pg_catalog.quote_ident(:schema) || '.' END || pg_catalog.quote_ident(:name) AS name
),
owner AS (
  SELECT oid, rolname FROM pg_catalog.pg_roles WHERE :kind = 'owned' AND rolname = CASE :name::text
    WHEN 'current_user' THEN current_user WHEN 'current_role' THEN current_user WHEN 'session_user' THEN session_user ELSE :name::text END
),
root (classid, objid, objsubid) AS (
  SELECT classid, objid, objsubid FROM pg_catalog.pg_shdepend
  WHERE refclassid = 'pg_catalog.pg_authid'::regclass AND refobjid = (SELECT oid FROM owner) AND deptype = 'o'
    AND dbid = (SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database())
  UNION ALL
  SELECT 'pg_catalog.pg_class'::regclass::oid, c.oid, COALESCE(a.attnum, 0)::int
  FROM pg_catalog.pg_class c LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attname = :column
  WHERE :kind IN ('table', 'view', 'sequence', 'index') AND c.oid = pg_catalog.to_regclass((TABLE named)) AND (:column = '' OR a.attnum > 0)
  UNION ALL
  SELECT 'pg_catalog.pg_namespace'::regclass, oid, 0 FROM pg_catalog.pg_namespace WHERE :kind = 'schema' AND nspname = :name
  UNION ALL
  SELECT 'pg_catalog.pg_type'::regclass, oid, 0 FROM pg_catalog.pg_type
  WHERE :kind IN ('type', 'domain') AND oid = pg_catalog.to_regtype((TABLE named))
  UNION ALL
  SELECT 'pg_catalog.pg_extension'::regclass, oid, 0 FROM pg_catalog.pg_extension WHERE :kind = 'extension' AND extname = :name
  UNION ALL
  SELECT 'pg_catalog.pg_constraint'::regclass, oid, 0 FROM pg_catalog.pg_constraint
  WHERE :kind = 'constraint' AND conrelid = pg_catalog.to_regclass((TABLE named)) AND conname = :column
  UNION ALL
  SELECT 'pg_catalog.pg_proc'::regclass, oid, 0 FROM pg_catalog.pg_proc
  WHERE oid = CASE WHEN :kind <> 'function' THEN NULL WHEN :column = '' THEN pg_catalog.to_regproc((TABLE named))::oid
    ELSE pg_catalog.to_regprocedure((TABLE named) || :column)::oid END
),
walk (classid, objid, objsubid, deptype, cascaded) AS (
  SELECT *, 'r'::"char", false FROM root
  UNION
  SELECT COALESCE(whole.refclassid, d.classid), COALESCE(whole.refobjid, d.objid), COALESCE(whole.refobjsubid, d.objsubid),
    d.deptype, w.cascaded OR d.deptype = 'n'
  FROM walk w
  JOIN pg_catalog.pg_depend d ON d.refclassid = w.classid AND d.refobjid = w.objid AND w.objsubid IN (0, d.refobjsubid)
  LEFT JOIN pg_catalog.pg_depend whole ON d.deptype = 'n' AND whole.classid = d.classid AND whole.objid = d.objid
    AND whole.deptype = 'i' AND whole.objsubid = 0
),
reached AS (
  SELECT classid, objid, objsubid, bool_and(cascaded) AS cascaded, array_agg(deptype::text) AS ways FROM walk GROUP BY 1, 2, 3
)
SELECT CASE WHEN 'r' = ANY (ways) AND :kind <> 'owned' THEN 'self' WHEN cascaded THEN 'cascaded' ELSE 'dropped' END AS fate,
  CASE WHEN c.relispartition AND c.relkind IN ('r', 'p', 'f') AND :kind NOT IN ('schema', 'owned') THEN 'partition' WHEN k.contype = 'f' THEN 'foreign key'
    WHEN o.type IN ('table column', 'table constraint', 'materialized view') THEN split_part(o.type, ' ', 2) ELSE o.type END AS kind,
  CASE WHEN k.conrelid <> 0 THEN k.conrelid::regclass || '.' || k.conname WHEN c.oid IS NOT NULL THEN c.oid::regclass::text
    ELSE o.identity END AS name,
  CASE WHEN c.relkind = 'r' THEN 'ONLY ' || o.identity END AS source,
  CASE WHEN c.relkind = 'r' AND c.relpages > 0 THEN c.reltuples::bigint END AS rows, NULL::bigint AS bytes,
  c.relrowsecurity::int AS is_secured
FROM reached r
CROSS JOIN LATERAL pg_catalog.pg_identify_object(r.classid, r.objid, r.objsubid) o
LEFT JOIN pg_catalog.pg_class c ON r.classid = 'pg_catalog.pg_class'::regclass AND c.oid = r.objid AND r.objsubid = 0
LEFT JOIN pg_catalog.pg_constraint k ON r.classid = 'pg_catalog.pg_constraint'::regclass AND k.oid = r.objid
WHERE 'r' = ANY (ways) OR NOT ways && '{i,e,P,S}' AND (ways <@ '{n}' OR o.type IN ('table', 'table column', 'trigger', 'policy')
    OR :column <> '' AND o.type IN ('index', 'table constraint'))
  AND o.schema IS DISTINCT FROM 'pg_toast'
  AND (r.objsubid = 0 OR (r.classid, r.objid, 0) NOT IN (SELECT classid, objid, objsubid FROM reached))
UNION ALL
SELECT 'self', 'database', datname, NULL, NULL,
  CASE WHEN pg_catalog.has_database_privilege(oid, 'CONNECT') THEN pg_catalog.pg_database_size(oid) END, NULL
FROM pg_catalog.pg_database WHERE :kind = 'database' AND datname = :name
UNION ALL
SELECT 'self', 'role', rolname, NULL, NULL, NULL, NULL FROM owner
ORDER BY 2, 3
