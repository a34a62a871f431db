-- InnoDB's own list of keys opens no table. It needs the PROCESS privilege, and spells a name as a file's, with an
-- @ for what is not a letter or a digit. The keys to the table's children come too. DISTINCT has MySQL 5.7 find
-- those children once, and not for each key.
SELECT 'reference', CAST(REPLACE(SUBSTRING_INDEX(f.for_name, '/', 1), '@002d', '-') AS BINARY),
  CAST(REPLACE(SUBSTRING_INDEX(f.for_name, '/', -1), '@002d', '-') AS BINARY),
  c.pos, CAST(SUBSTRING(f.id, LOCATE('/', f.id) + 1) AS BINARY),
  CONCAT(IF(f.type & 1, 'CASCADE', IF(f.type & 2, 'SET NULL', 'NO ACTION')), ',',
    IF(f.type & 4, 'CASCADE', IF(f.type & 8, 'SET NULL', 'NO ACTION'))),
  CAST(c.for_col_name AS BINARY),
  CAST(REPLACE(SUBSTRING_INDEX(f.ref_name, '/', 1), '@002d', '-') AS BINARY),
  CAST(REPLACE(SUBSTRING_INDEX(f.ref_name, '/', -1), '@002d', '-') AS BINARY),
  CAST(c.ref_col_name AS BINARY)
FROM information_schema.innodb_sys_foreign f
STRAIGHT_JOIN information_schema.innodb_sys_foreign_cols c ON CAST(c.id AS BINARY) = CAST(f.id AS BINARY)
WHERE LOWER(REPLACE(SUBSTRING_INDEX(f.ref_name, '/', -1), '@002d', '-')) IN (LOWER(:table), LOWER(CONCAT(:table, '@@@')))
  OR LOWER(f.ref_name) IN (SELECT name FROM (
    SELECT DISTINCT LOWER(for_name) AS name FROM information_schema.innodb_sys_foreign
    WHERE LOWER(REPLACE(SUBSTRING_INDEX(ref_name, '/', -1), '@002d', '-')) = LOWER(:table)) children)
