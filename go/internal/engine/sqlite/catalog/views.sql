SELECT 'main', name, sql
FROM sqlite_schema
WHERE type IN ('table', 'view') AND rootpage = 0 AND (:narrowed = 0 OR name IN (:tables))
