-- Scripts for SQLite. native_test.go describes the form. Later cases use the tables of earlier ones.

-- case: a sum over more rows than a page [read]
CREATE TABLE big AS WITH RECURSIVE c (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM c LIMIT 10000) SELECT id, id * 7 % 1000 AS qty FROM c;
-- script:
SELECT sum(qty), total(qty), avg(qty) FROM big;
SELECT id, sum(qty) OVER () FROM big;
SELECT count(*) FROM big;

-- case: a transaction of reads [read]
BEGIN;
SELECT id FROM big;
SAVEPOINT s;
SELECT count(*) FROM items;
RELEASE s;
END;

-- case: pragmas [read]
SELECT 'a' LIKE 'A';
PRAGMA case_sensitive_like = on;
SELECT 'a' LIKE 'A';
PRAGMA reverse_unordered_selects = 1;
SELECT id FROM items;
PRAGMA foreign_keys;

-- case: pragmas are gone in the next call [read]
SELECT id, 'a' LIKE 'A' FROM items;

-- case: changes and the last rowid
CREATE TABLE ledger (n, note);
CREATE TABLE parents (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE);
-- script:
UPDATE items SET qty = qty + 1 WHERE id < 3;
INSERT INTO ledger SELECT changes(), 'updated' WHERE changes() > 0;
INSERT INTO parents (name) VALUES ('a'), ('b');
INSERT INTO ledger VALUES (last_insert_rowid(), total_changes());
INSERT OR IGNORE INTO parents (name) VALUES ('a');
SELECT changes(), last_insert_rowid(), total_changes();

-- case: triggers, upserts and RETURNING
CREATE TRIGGER counts AFTER UPDATE ON parents BEGIN INSERT INTO ledger VALUES (new.id, old.name); END;
-- script:
INSERT INTO parents (name) VALUES ('a'), ('c') ON CONFLICT (name) DO UPDATE SET name = name || '!' RETURNING id, name;
SELECT changes();
INSERT INTO ledger SELECT id, NULL FROM big WHERE id <= 300 RETURNING n;

-- case: cascades
CREATE TABLE children (parent REFERENCES parents ON DELETE CASCADE, other REFERENCES parents ON DELETE SET NULL);
INSERT INTO children VALUES (1, 2), (2, 1);
-- script:
DELETE FROM parents WHERE id = 1;

-- case: a table is rebuilt as the manual says
PRAGMA foreign_keys = off;
BEGIN;
CREATE TABLE parents_new (id INTEGER PRIMARY KEY, name TEXT, extra);
INSERT INTO parents_new SELECT id, name, NULL FROM parents;
DROP TABLE parents;
ALTER TABLE parents_new RENAME TO parents;
PRAGMA foreign_key_check;
COMMIT;
PRAGMA foreign_keys = on;

-- case: savepoints
SAVEPOINT outside;
INSERT INTO ledger VALUES (10, NULL);
SAVEPOINT a;
DELETE FROM ledger;
ROLLBACK TO a;
INSERT INTO ledger VALUES (11, NULL);
RELEASE outside;

-- case: a failed transaction [fails]
BEGIN;
DELETE FROM ledger;
INSERT INTO orders VALUES (9, 99, 'no such item');
COMMIT;

-- case: temporary tables
CREATE TEMP TABLE chosen AS SELECT id FROM big WHERE id <= 300;
CREATE TEMP VIEW counted AS SELECT count(*) AS n FROM chosen;
INSERT INTO ledger SELECT n, 'temp' FROM counted;

-- case: odd values [read]
SELECT 9223372036854775807, -9223372036854775808, 1.5, 100.0, 1e100, 1 / 0, '007', 7 / 2, hex(x'00ff'), "no such column", '好👩‍💻';
SELECT date('2024-02-29', '+1 year'), json_extract('{"a": [1, 2.50]}', '$.a'), printf('%.2f', 2.5), 'a' REGEXP '^a$';

-- case: the results before a failure [read fails]
SELECT id FROM items;
SELECT nothing_here FROM items;
SELECT 3;
