-- The account's own privileges, each with the searched schema that it is on, or with none if it is on all.
-- Under NO_BACKSLASH_ESCAPES, MySQL 8 misreads its own rewriting of a quote in this condition, hence CHAR.
SELECT p.privilege_type, s.schema_name
FROM (
  SELECT CONVERT(grantee USING utf8mb4) AS grantee, CONVERT(privilege_type USING utf8mb4) AS privilege_type, NULL AS pattern
  FROM information_schema.user_privileges
  UNION ALL
  SELECT CONVERT(grantee USING utf8mb4), CONVERT(privilege_type USING utf8mb4), CONVERT(table_schema USING utf8mb4)
  FROM information_schema.schema_privileges
) p
LEFT JOIN information_schema.schemata s ON s.schema_name IN (:schemas) AND CAST(s.schema_name AS BINARY) LIKE CAST(p.pattern AS BINARY)
WHERE CAST(REPLACE(p.grantee, LEFT(p.grantee, 1), SPACE(0)) AS BINARY) = CAST(CURRENT_USER() AS BINARY) AND (p.pattern IS NULL OR s.schema_name IS NOT NULL)
