-- DISTINCT keeps the rules' filter next to their view, so that only the wanted tables are opened for them.
-- RESTRICT is the default here, and the same as NO ACTION.
SELECT k.table_schema, k.table_name, k.constraint_name, k.column_name,
  k.referenced_table_schema, k.referenced_table_name, k.referenced_column_name,
  NULLIF(r.delete_rule, 'RESTRICT'), NULLIF(r.update_rule, 'RESTRICT')
FROM information_schema.key_column_usage k
LEFT JOIN (
  SELECT DISTINCT constraint_schema, table_name, constraint_name, delete_rule, update_rule
  FROM information_schema.referential_constraints
  WHERE /*!80013 constraint_catalog = 'def' AND */ constraint_schema IN (:schemas) AND (:narrowed = 0 OR table_name IN (:tables))
) r ON r.constraint_schema = k.table_schema AND r.table_name = k.table_name AND r.constraint_name = k.constraint_name
WHERE /*!80013 k.table_catalog = 'def' AND */ k.table_schema IN (:schemas) AND k.referenced_table_name IS NOT NULL
  AND (:narrowed = 0 OR k.table_name IN (:tables) OR :with_children = 0 AND k.referenced_table_name IN (:tables))
ORDER BY k.table_schema, k.table_name, k.constraint_name, k.ordinal_position
