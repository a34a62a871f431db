-- InnoDB's own list of keys, in which a name is written as in a file's path. It needs the PROCESS privilege.
SELECT DISTINCT CONVERT(CONVERT(CAST(SUBSTRING_INDEX(for_name, '/', -1) AS BINARY) USING filename) USING utf8mb4)
FROM information_schema.innodb_sys_foreign
WHERE CONVERT(CONVERT(CAST(SUBSTRING_INDEX(ref_name, '/', -1) AS BINARY) USING filename) USING utf8mb4) IN (:tables)
