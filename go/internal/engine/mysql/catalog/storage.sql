-- For an estimate, MySQL 8 opens the table.
SELECT table_schema, table_name, IF(:estimates = 1, table_rows, NULL), IF(create_options LIKE '%partitioned%', 'PARTITIONED', '')
FROM information_schema.tables
WHERE /*!80013 table_catalog = 'def' AND */ table_schema IN (:schemas) AND (:narrowed = 0 OR table_name IN (:tables))
