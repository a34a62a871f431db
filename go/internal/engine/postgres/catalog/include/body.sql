CASE
  WHEN l.lanname IN ('c', 'internal') THEN ''
  WHEN p.prosrc = '' THEN pg_catalog.pg_get_functiondef(p.oid)
  ELSE p.prosrc
END
