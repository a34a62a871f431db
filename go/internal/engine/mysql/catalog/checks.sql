-- Only MariaDB has the table's name in both, and only there may two tables share a constraint's name.
SELECT constraint_name, check_clause
FROM information_schema.table_constraints NATURAL JOIN information_schema.check_constraints
WHERE table_schema = :schema AND table_name = :table
