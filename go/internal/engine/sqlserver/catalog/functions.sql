-- Name, definition, and whether it is in an assembly that is not SAFE. A synonym reads as a call of its target.
-- The collation finds every function that the database's own could match.
SELECT o.name,
  COALESCE(m.definition COLLATE DATABASE_DEFAULT, 'FROM ' + y.base_object_name COLLATE DATABASE_DEFAULT + '()'),
  CASE WHEN a.permission_set > 1 THEN 1 ELSE 0 END
FROM sys.objects o
LEFT JOIN sys.sql_modules m ON m.object_id = o.object_id
LEFT JOIN sys.synonyms y ON y.object_id = o.object_id
LEFT JOIN sys.assembly_modules c ON c.object_id = o.object_id
LEFT JOIN sys.assemblies a ON a.assembly_id = c.assembly_id
WHERE o.type IN ('FN', 'IF', 'TF', 'FS', 'FT', 'AF', 'SN') AND o.name COLLATE Latin1_General_CI_AI IN (:names)
