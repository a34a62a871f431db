-- MySQL 8 has an index on the parent's name, which key_column_usage cannot use.
SELECT DISTINCT table_name
FROM information_schema.referential_constraints
WHERE unique_constraint_schema IN (:schemas) AND referenced_table_name IN (:tables)
