SELECT 'main', t.name, c.name, c.type, NOT c."notnull", ''
FROM sqlite_schema t
JOIN pragma_table_xinfo(t.name) c
WHERE t.type IN ('table', 'view') AND t.name NOT LIKE 'sqlite\_%' ESCAPE '\' AND c.hidden <> 1
  AND lower(:schema) IN ('', 'main')
  AND lower(:table) IN ('', lower(t.name))
  AND t.name LIKE :table_pattern ESCAPE '\'
  AND c.name LIKE :column_pattern ESCAPE '\'
ORDER BY t.name, c.cid
