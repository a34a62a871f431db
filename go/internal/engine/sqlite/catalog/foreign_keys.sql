-- A key may spell its parent in any case, and may leave out the parent's columns to mean its primary key.
WITH link AS MATERIALIZED (
  SELECT t.name AS child, lower(f."table") AS folded, f.*
  FROM sqlite_schema t
  CROSS JOIN pragma_foreign_key_list(t.name) f
  WHERE t.type = 'table' AND t.rootpage > 0
    AND (:narrowed = 0 OR t.name IN (:tables) OR f."table" COLLATE NOCASE IN (:tables))
),
parent AS MATERIALIZED (
  SELECT name, lower(name) AS folded, rootpage FROM sqlite_schema WHERE type = 'table' AND name COLLATE NOCASE IN (SELECT folded FROM link)
)
SELECT 'main', l.child, l.id, l."from", 'main', coalesce(p.name, l."table"),
  coalesce(l."to", CASE WHEN p.rootpage > 0 THEN (SELECT name FROM pragma_table_info(p.name) WHERE pk = l.seq + 1) END),
  l.on_delete, l.on_update
FROM link l
LEFT JOIN parent p USING (folded)
ORDER BY l.child, l.id DESC, l.seq
