-- The sequences that number the columns of :table, which is SQL: an identity's own, or one that is a column's default.
SELECT a.attname, s.seqrelid::pg_catalog.regclass, s.seqincrement, s.seqmin, s.seqmax,
  pg_catalog.has_sequence_privilege(s.seqrelid, 'UPDATE')
FROM pg_catalog.pg_attribute a, pg_catalog.pg_sequence s
WHERE a.attrelid = :table::text::pg_catalog.regclass AND s.seqrelid = ANY (ARRAY(
  SELECT d.objid FROM pg_catalog.pg_depend d
  WHERE d.refclassid = 'pg_catalog.pg_class'::regclass AND d.refobjid = a.attrelid AND d.refobjsubid = a.attnum
    AND d.classid = d.refclassid AND d.deptype = 'i'
  UNION ALL
  SELECT d.refobjid FROM pg_catalog.pg_attrdef f
  JOIN pg_catalog.pg_depend d ON d.classid = 'pg_catalog.pg_attrdef'::regclass AND d.objid = f.oid
  WHERE f.adrelid = a.attrelid AND f.adnum = a.attnum AND d.refclassid = 'pg_catalog.pg_class'::regclass
    AND pg_catalog.pg_get_expr(f.adbin, f.adrelid) LIKE 'nextval(%)'))
