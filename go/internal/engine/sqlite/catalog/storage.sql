-- The table exists only after ANALYZE. Each stat starts with the rows in one index.
SELECT 'main', tbl, max(CAST(stat AS INTEGER)), ''
FROM sqlite_stat1
WHERE :narrowed = 0 OR tbl IN (:tables)
GROUP BY tbl
