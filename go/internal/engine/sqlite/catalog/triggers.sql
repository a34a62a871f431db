-- When a trigger fires is kept only in the statement that made it, which may spell its table in any case.
SELECT 'main', coalesce(t.name, g.tbl_name), g.name, '', '', iif(:bodies = 1, g.sql, '')
FROM sqlite_schema g
LEFT JOIN sqlite_schema t ON t.type IN ('table', 'view') AND t.name = g.tbl_name COLLATE NOCASE
WHERE g.type = 'trigger' AND (:narrowed = 0 OR g.tbl_name COLLATE NOCASE IN (:tables))
  AND g.name LIKE :pattern ESCAPE '!'
ORDER BY 2, 3
