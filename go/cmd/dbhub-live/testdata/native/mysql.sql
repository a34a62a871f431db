-- Scripts for MySQL and MariaDB. native_test.go describes the form. Later cases use the tables of earlier ones.

-- case: a function sums through a cursor [read]
CREATE TABLE digits (d int PRIMARY KEY);
INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TABLE big (id int PRIMARY KEY, qty int, pad char(20), KEY (qty));
INSERT INTO big SELECT n, n * 7 % 1000, 'x' FROM (SELECT 1 + a.d + 10 * b.d + 100 * c.d + 1000 * e.d AS n FROM digits a, digits b, digits c, digits e) t;
ANALYZE TABLE big;
DELIMITER //
CREATE FUNCTION total() RETURNS bigint READS SQL DATA
BEGIN
  DECLARE done, n int DEFAULT 0;
  DECLARE sum bigint DEFAULT 0;
  DECLARE c CURSOR FOR SELECT qty FROM big WHERE id <= 1000;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = 1;
  OPEN c;
  l: LOOP FETCH c INTO n; IF done THEN LEAVE l; END IF; SET sum = sum + n; END LOOP;
  RETURN sum;
END //
DELIMITER ;
CREATE VIEW totals AS SELECT total() AS n;
-- script:
SELECT total();
SELECT * FROM totals;

-- case: the plan is not that of a LIMIT [read]
CREATE TABLE planned (id int PRIMARY KEY, qty int, pad char(20), KEY (qty)) ENGINE = MyISAM SELECT * FROM big;
-- script:
EXPLAIN SELECT * FROM planned ORDER BY qty;
EXPLAIN UPDATE planned SET pad = 'y' WHERE id = 5;

-- case: the session's own settings [read]
SELECT @@sql_select_limit, @@autocommit, @@sql_mode, @@time_zone, @@character_set_client, @@collation_connection, @@sql_safe_updates;

-- case: ROW_COUNT decides an insert
CREATE TABLE ledger (n int);
-- script:
UPDATE items SET qty = qty + 1 WHERE id < 3;
INSERT INTO ledger SELECT 1 FROM dual WHERE ROW_COUNT() > 0;
UPDATE items SET qty = qty + 1 WHERE id = 99;
INSERT INTO ledger SELECT 2 FROM dual WHERE ROW_COUNT() > 0;
DELETE FROM orders WHERE id = 702;
SET @n = ROW_COUNT();
SELECT @n;

-- case: ROW_COUNT after a warning, a procedure and DDL
CREATE TABLE short (s char(2));
CREATE PROCEDURE bump() UPDATE items SET qty = qty + 1;
CREATE PROCEDURE log_count() INSERT INTO ledger VALUES (ROW_COUNT());
-- script:
INSERT IGNORE INTO short VALUES ('abc'), ('def');
SELECT ROW_COUNT(), @@warning_count;
CALL bump();
SELECT ROW_COUNT();
INSERT IGNORE INTO short VALUES ('ghi'), ('jkl'), ('mno'), ('pqr');
CALL log_count();
CREATE TABLE copied AS SELECT * FROM digits;
SELECT ROW_COUNT();
CALL bump();
CALL log_count();

-- case: ROW_COUNT in a trigger
CREATE TABLE watched (n int);
CREATE TRIGGER counts BEFORE INSERT ON watched FOR EACH ROW SET NEW.n = ROW_COUNT();
-- script:
UPDATE digits SET d = d + 100 WHERE d > 5;
INSERT INTO watched VALUES (0);
UPDATE digits SET d = d - 100 WHERE d > 5;

-- case: FOUND_ROWS [read]
/*!90600 CREATE FUNCTION md5(t text) RETURNS text DETERMINISTIC RETURN 'no longer built in' */;
-- script:
SELECT SQL_CALC_FOUND_ROWS id FROM big ORDER BY id LIMIT 3;
SELECT FOUND_ROWS(), twice(2), md5('x');
SELECT id FROM big ORDER BY id;
SET @a = 1;
SELECT FOUND_ROWS();

-- case: warnings are still there to be shown [read]
SELECT CAST('12abc' AS signed), 1 / 0;
SHOW WARNINGS;
SELECT CAST('x' AS date);
SHOW COUNT(*) WARNINGS;

-- case: warnings of a write
DROP TABLE IF EXISTS nothing;
SHOW WARNINGS;
INSERT IGNORE INTO short VALUES ('abc');
GET DIAGNOSTICS @count = NUMBER, @rows = ROW_COUNT;
SELECT @count, @rows;

-- case: a running total past the row limit [read]
SET @sum = 0;
SELECT id, @sum := @sum + qty FROM big ORDER BY id;
SELECT @sum;

-- case: variables [read]
SET @n = 2, @name := 'nut';
SELECT max(qty), min(id) INTO @most, @first FROM items;
SET @doubled = (SELECT twice(@most));
DO @first := @first + 10;
SELECT name, @most, @first, @doubled FROM items WHERE id = @n AND name = @name;

-- case: variables are gone in the next call [read]
SELECT @n, @name, @most, @sum;

-- case: USE [read]
CREATE DATABASE {db}_other;
CREATE TABLE {db}_other.orders (id int PRIMARY KEY);
INSERT INTO {db}_other.orders VALUES (1), (2), (3);
CREATE FUNCTION {db}_other.twice(n int) RETURNS int DETERMINISTIC RETURN n * 200;
-- script:
USE {db}_other;
SELECT DATABASE(), count(*), twice(1) FROM orders;
USE `{db}`;
SELECT DATABASE(), count(*), twice(1) FROM orders;
USE {db}_other;

-- case: the next call is in the connection's database [read]
SELECT DATABASE();

-- case: USE before a write
USE {db}_other;
DELETE FROM orders WHERE id = 1;

-- case: settings [read]
SET NAMES utf8mb4 COLLATE utf8mb4_bin;
SET time_zone = '+08:00', SESSION group_concat_max_len = 5, @@session.lc_time_names = 'zh_CN';
SET div_precision_increment = 8;
SELECT ts, monthname(d), 'a' = 'A', 1 / 3 FROM vals;
SELECT group_concat(name ORDER BY id) FROM items;
SET sql_select_limit = 2;
SELECT id FROM items ORDER BY id;

-- case: sql_mode [read]
SET SESSION sql_mode = (SELECT REPLACE(@@sql_mode, 'ONLY_FULL_GROUP_BY', ''));
SELECT id, count(*) FROM items GROUP BY qty > 0;
SET sql_mode = 'ANSI';
SELECT "name" || '!' FROM items ORDER BY "id";

-- case: a dump's header [read]
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET NAMES utf8mb4 */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
SELECT @@foreign_key_checks, @OLD_FOREIGN_KEY_CHECKS, @@time_zone;

-- case: a transaction of reads [read]
SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY;
SELECT count(*) FROM items;
SAVEPOINT s;
SELECT id FROM big ORDER BY id;
ROLLBACK TO s;
COMMIT;
SET TRANSACTION ISOLATION LEVEL SERIALIZABLE;
BEGIN;
SELECT count(*) FROM orders;
ROLLBACK;

-- case: the profile holds only the script's statements [read]
SET profiling = 1;
SELECT count(*) FROM items;
SELECT count(*) FROM orders;
SELECT count(DISTINCT query_id) FROM information_schema.profiling;

-- case: the session's counters [read]
SELECT count(*) FROM planned WHERE pad = 'x';
SHOW SESSION STATUS LIKE 'Handler_update';

-- case: a closing \G [read]
SELECT 1\g
SELECT 2\g

-- case: the id of an insert
CREATE TABLE parents (id int AUTO_INCREMENT PRIMARY KEY, name text);
CREATE TABLE children (parent int, name text);
-- script:
INSERT INTO parents (name) VALUES ('a'), ('b');
INSERT INTO children VALUES (LAST_INSERT_ID(), 'x');
INSERT INTO parents (name) VALUES ('c');
SET @id = LAST_INSERT_ID();
UPDATE children SET parent = @id;
SELECT LAST_INSERT_ID();

-- case: savepoints around a procedure
START TRANSACTION;
INSERT INTO ledger VALUES (10);
SAVEPOINT a;
CALL bump();
SAVEPOINT b;
INSERT INTO ledger VALUES (11);
CALL bump();
ROLLBACK TO b;
INSERT INTO ledger VALUES (12);
RELEASE SAVEPOINT b;
ROLLBACK TO SAVEPOINT a;
COMMIT;

-- case: a procedure with its own savepoint, results and an OUT parameter
DELIMITER //
CREATE PROCEDURE report(OUT n int)
BEGIN
  SAVEPOINT inside;
  INSERT INTO ledger VALUES (20);
  ROLLBACK TO inside;
  SELECT id FROM big ORDER BY id;
  SET n = FOUND_ROWS();
  SELECT n;
END //
DELIMITER ;
-- script:
START TRANSACTION;
CALL report(@n);
SELECT @n;
COMMIT;

-- case: a failed transaction [fails]
START TRANSACTION;
DELETE FROM ledger;
INSERT INTO items VALUES (1, 'again', 1, NULL);
COMMIT;

-- case: autocommit off
SET autocommit = 0;
INSERT INTO ledger VALUES (30);
COMMIT;
INSERT INTO ledger VALUES (31);
ROLLBACK;
INSERT INTO ledger VALUES (32);
COMMIT;
SET autocommit = 1;

-- case: a dump's body
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
DROP TABLE IF EXISTS `restored`;
CREATE TABLE `restored` (`id` int NOT NULL, PRIMARY KEY (`id`));
LOCK TABLES `restored` WRITE;
/*!40000 ALTER TABLE `restored` DISABLE KEYS */;
INSERT INTO `restored` VALUES (1),(2);
/*!40000 ALTER TABLE `restored` ENABLE KEYS */;
UNLOCK TABLES;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
SELECT count(*) FROM restored;

-- case: settings that no transaction may precede
SET sql_log_bin = 0;
SET TRANSACTION READ WRITE;
CALL bump();

-- case: a choice for the next transaction [fails]
SET TRANSACTION READ ONLY;
START TRANSACTION WITH CONSISTENT SNAPSHOT;
INSERT INTO ledger VALUES (40);
COMMIT;

-- case: temporary tables and prepared statements
CREATE TEMPORARY TABLE chosen SELECT id FROM big WHERE id <= 300;
SET @sql = CONCAT('INSERT INTO ledger SELECT count(*) FROM ', 'chosen');
PREPARE s FROM @sql;
EXECUTE s;
SELECT ROW_COUNT();
DEALLOCATE PREPARE s;

-- case: numbers [read]
CREATE TABLE odd (
  zip int(5) zerofill, price decimal(7,2) zerofill, rate float(6,2) zerofill, wide double zerofill, small tinyint(3) zerofill,
  huge bigint(22) unsigned zerofill, y year, f float, d double, low bigint, medium mediumint
);
SET sql_mode = '';
INSERT INTO odd VALUES (2134, 12.5, 1.5, 0.25, 7, 18446744073709551615, 0, 1.2345678, 1e100, -9223372036854775808, -8388608);
-- script:
SELECT * FROM odd;
SELECT 1e0 / 3, 0.1 + 0.2, -0e0, pow(2, 70), CAST(1 AS unsigned) << 63, true;

-- case: times and text [read]
SELECT d, dt, dt_us, ts, d_zero, dt_zero, d_part, t_long, t_neg, y, j, e, st, emoji, s_null, s_word, s_empty FROM vals;

-- case: columns in other character sets
CREATE TABLE texts (western varchar(9) CHARSET latin1, chinese varchar(9) CHARSET gbk, wide varchar(9) CHARSET utf16, fixed char(5));
-- script:
INSERT INTO texts VALUES ('Renée€', '张三', '𠮷', 'a  ');
SELECT *, hex(western), hex(chinese), length(wide) FROM texts;

-- case: UTF-8 kept in latin1 [read]
CREATE TABLE doubled (name varchar(20) CHARSET latin1);
SET NAMES latin1;
INSERT INTO doubled VALUES ('张三');
-- script:
SELECT name FROM doubled;
SET NAMES latin1;
SELECT name FROM doubled WHERE name = '张三';

-- case: the results before a failure [read fails]
SELECT id FROM items ORDER BY id;
SELECT nothing FROM items;
SELECT 3;

-- case: a block and RETURNING [mariadb]
INSERT INTO parents (name) VALUES ('d') RETURNING id, name;
DELIMITER //
BEGIN NOT ATOMIC
  INSERT INTO parents (name) VALUES ('e');
  SELECT LAST_INSERT_ID(), ROW_COUNT();
END //
DELIMITER ;
SELECT NEXT VALUE FOR ticket_seq, LASTVAL(ticket_seq);

-- case: the optimizer's trace [read]
SET optimizer_trace = 'enabled=on';
SELECT count(*) FROM items WHERE id > 1;
SELECT query FROM information_schema.optimizer_trace;

-- case: USE without a semicolon [read]
USE {db}_other
SELECT DATABASE();
