-- It asks for no statistics, for which the server would open every table.
-- Here and in the other queries, naming the catalog lets MySQL 8 use its index on tables' names.
-- Under MariaDB's EMPTY_STRING_IS_NULL nothing equals an empty string, hence NULLIF.
SELECT table_schema, table_name, IF(table_type LIKE '%VIEW', 'VIEW', ''), IF(table_type LIKE '%VIEW', '', table_comment)
FROM information_schema.tables
WHERE /*!80013 table_catalog = 'def' AND */ table_schema IN (:schemas) AND table_type <> 'SEQUENCE'
  AND (NULLIF(:kind, '') IS NULL OR :kind = IF(table_type LIKE '%VIEW', 'view', 'table'))
  AND (NULLIF(:table, '') IS NULL OR CONVERT(table_name USING utf8mb4) = :table)
  AND (CONVERT(table_name USING utf8mb4) LIKE :pattern ESCAPE '!'
    OR table_type NOT LIKE '%VIEW' AND CONVERT(table_comment USING utf8mb4) LIKE :comment ESCAPE '!')
ORDER BY 1, 2, CAST(table_name AS BINARY)
