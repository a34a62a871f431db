-- What computes the column c, given its row g of sys.computed_columns. That is NULL without VIEW DEFINITION, and
-- then a text or a binary value may hold any stored column of its table.
COALESCE(g.definition COLLATE DATABASE_DEFAULT, CASE
  WHEN c.is_computed = 1 AND (c.collation_name IS NOT NULL OR TYPE_NAME(c.system_type_id) IN ('binary', 'varbinary', 'xml', 'sql_variant'))
  THEN 'CONCAT(NULL' + (
    SELECT ', ' + QUOTENAME(stored.name) FROM sys.columns stored WHERE stored.object_id = c.object_id AND stored.is_computed = 0
    FOR XML PATH(''), TYPE).value('.', 'nvarchar(max)') + ')'
END)
