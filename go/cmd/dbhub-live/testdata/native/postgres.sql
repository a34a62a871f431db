-- Scripts for PostgreSQL. native_test.go describes the form. Later cases use the tables of earlier ones.

-- case: a function sums through a cursor [read]
CREATE TABLE big WITH (autovacuum_enabled = false) AS SELECT id, id * 7 % 1000 AS qty FROM generate_series(1, 10000) id;
CREATE INDEX ON big (qty);
ANALYZE big;
CREATE FUNCTION total() RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE r record; sum bigint := 0;
BEGIN FOR r IN SELECT qty FROM big LOOP sum := sum + r.qty; END LOOP; RETURN sum; END $$;
-- script:
SELECT total();

-- case: plans [read]
EXPLAIN SELECT * FROM big ORDER BY qty + 1;
EXPLAIN (ANALYZE, TIMING off, SUMMARY off, COSTS off) SELECT * FROM big WHERE id > 10;
SET enable_seqscan = off;
EXPLAIN (COSTS off) SELECT * FROM big WHERE qty > 1;
RESET enable_seqscan;
EXPLAIN (COSTS off) UPDATE big SET id = 0 WHERE qty > 1;

-- case: the session's own settings [read]
SELECT md5(string_agg(name || setting, '' ORDER BY name)) FROM pg_settings WHERE name !~ '^(plpgsql|tcp_)'
  AND name NOT IN ('application_name', 'statement_timeout', 'lock_timeout', 'transaction_read_only');

-- case: search_path [read]
CREATE SCHEMA other;
CREATE TABLE other.orders AS SELECT generate_series(1, 3) AS id;
CREATE FUNCTION other.twice(n int) RETURNS int LANGUAGE sql AS 'SELECT n * 200';
-- script:
SET search_path TO other, public;
SELECT count(*), twice(1), current_schema() FROM orders;
SET SCHEMA 'public';
SELECT count(*), twice(1), current_schema() FROM orders;
SELECT pg_catalog.set_config('search_path', 'other', false);
SELECT count(*) FROM orders;

-- case: the next call has the connection's path [read]
SELECT count(*), current_schema() FROM orders;

-- case: search_path before a write
SET search_path TO other;
DELETE FROM orders WHERE id = 1;

-- case: settings across several commits
CREATE TABLE ledger (n int, note text);
-- script:
SET search_path TO other, public;
SET app.tenant = '7';
BEGIN;
DELETE FROM orders WHERE id = 2;
COMMIT;
CREATE TEMP TABLE kept AS SELECT id FROM orders;
PREPARE note (int) AS INSERT INTO ledger VALUES ($1, current_setting('app.tenant'));
SELECT pg_advisory_lock(42);
BEGIN ISOLATION LEVEL SERIALIZABLE;
EXECUTE note (1);
COMMIT;
CREATE INDEX CONCURRENTLY ON orders (id);
VACUUM orders;
INSERT INTO ledger SELECT id, (SELECT schemaname FROM pg_indexes WHERE indexname = 'orders_id_idx') FROM kept;

-- case: settings before a failed commit [fails]
CREATE TABLE codes (n int UNIQUE DEFERRABLE INITIALLY DEFERRED);
-- script:
BEGIN;
SET work_mem = '9MB';
INSERT INTO codes VALUES (1);
COMMIT;
BEGIN;
INSERT INTO codes VALUES (1);
COMMIT;

-- case: how values are printed [read]
SET TIME ZONE 'Asia/Shanghai';
SET DateStyle = 'SQL, DMY';
SET IntervalStyle TO iso_8601;
SET bytea_output = escape;
SET extra_float_digits = -3;
SELECT tstz, d, iv, bin, f_sum FROM vals;
RESET ALL;
SELECT tstz, d, iv, bin, f_sum FROM vals;

-- case: a dump's header [read]
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SELECT count(*), current_schema() FROM public.items;

-- case: a role and a tenant [read]
CREATE TABLE tenants AS SELECT generate_series(1, 9) AS id;
ALTER TABLE tenants ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON tenants USING (id = current_setting('app.tenant')::int);
GRANT SELECT ON tenants TO pg_monitor;
-- script:
SET app.tenant = '4';
SET ROLE pg_monitor;
SELECT current_user, id FROM tenants;
RESET ROLE;
SELECT count(*) FROM tenants;

-- case: each statement has a transaction of its own [read]
SELECT now() = statement_timestamp() OR statement_timestamp() - now() < '0.2 s';
SELECT pg_sleep(0.5);
SELECT statement_timestamp() - now() < '0.4 s';

-- case: settings end with their transaction as they should [read]
BEGIN;
SET LOCAL work_mem = '5MB';
SET TIME ZONE 'PRC';
SHOW work_mem;
COMMIT;
SHOW work_mem;
SHOW timezone;
BEGIN;
SET work_mem = '6MB';
ROLLBACK;
SHOW work_mem;
START TRANSACTION;
SET work_mem = '7MB';
SAVEPOINT s;
SET work_mem = '8MB';
ROLLBACK TO s;
END;
SHOW work_mem;

-- case: isolation levels [read]
BEGIN ISOLATION LEVEL REPEATABLE READ;
SHOW transaction_isolation;
COMMIT AND CHAIN;
SHOW transaction_isolation;
COMMIT;
BEGIN;
SET TRANSACTION ISOLATION LEVEL SERIALIZABLE, READ ONLY;
SHOW transaction_isolation;
COMMIT;
SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ;
SHOW transaction_isolation;
BEGIN;
SHOW transaction_isolation;
COMMIT;

-- case: isolation levels in a write
SET default_transaction_isolation = 'repeatable read';
BEGIN;
INSERT INTO ledger VALUES (1, current_setting('transaction_isolation'));
COMMIT;
BEGIN ISOLATION LEVEL SERIALIZABLE;
LOCK TABLE ledger;
COMMIT AND CHAIN;
INSERT INTO ledger VALUES (2, current_setting('transaction_isolation'));
COMMIT;
INSERT INTO ledger VALUES (3, '');
BEGIN;
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
INSERT INTO ledger VALUES (4, current_setting('transaction_isolation'));
COMMIT;

-- case: cursors [read]
CREATE FUNCTION open_items(c refcursor) RETURNS refcursor LANGUAGE plpgsql AS $$
BEGIN OPEN c FOR SELECT id FROM items ORDER BY id; RETURN c; END $$;
-- script:
BEGIN;
DECLARE c SCROLL CURSOR FOR SELECT id, lower('X') FROM big ORDER BY id;
FETCH 2 FROM c;
FETCH 500 FROM c;
MOVE BACKWARD 100 IN c;
FETCH NEXT FROM c;
CLOSE c;
SELECT open_items('mine');
FETCH ALL FROM mine;
COMMIT;

-- case: a cursor that outlasts its transaction [read]
BEGIN;
DECLARE held CURSOR WITH HOLD FOR SELECT id FROM items ORDER BY id;
FETCH held;
COMMIT;
FETCH held;

-- case: a cut result inside a transaction [read]
BEGIN;
SELECT id FROM big ORDER BY id LIMIT 5000;
SELECT count(*) FROM items;
COMMIT;

-- case: prepared statements [read since-14]
PREPARE by_id (int) AS SELECT name FROM items WHERE id = $1;
EXECUTE by_id (1);
BEGIN;
EXECUTE by_id (twice(1));
ROLLBACK;
SET plan_cache_mode = force_generic_plan;
EXPLAIN (COSTS off) EXECUTE by_id (3);
SELECT name, generic_plans + custom_plans FROM pg_prepared_statements;

-- case: COPY to the client [read]
COPY (SELECT id, name FROM items ORDER BY id) TO STDOUT WITH CSV;

-- case: crosstab [read]
CREATE EXTENSION tablefunc;
-- script:
SELECT * FROM crosstab('SELECT name, ''qty'', qty FROM items ORDER BY 1') AS t (name text, qty int);
SELECT * FROM crosstab($$SELECT 'all', name, qty FROM items$$, $$VALUES ('bolt'), ('nut')$$) AS t (k text, bolt int, nut int);
SELECT count(*) > 0 FROM pg_hba_file_rules();

-- case: a closing \g [read]
SELECT 1 \g
SELECT 2 \g

-- case: sequences, triggers and RETURNING
CREATE TABLE parents (id serial PRIMARY KEY, name text);
CREATE FUNCTION count_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO ledger SELECT count(*), TG_OP FROM added; RETURN NULL; END $$;
CREATE TRIGGER counts AFTER INSERT ON parents REFERENCING NEW TABLE AS added EXECUTE FUNCTION count_rows();
-- script:
INSERT INTO parents (name) SELECT 'p' || n FROM generate_series(1, 300) n RETURNING id;
INSERT INTO ledger VALUES (lastval(), currval('parents_id_seq'));
DO $$ DECLARE n int; BEGIN UPDATE parents SET name = 'x'; GET DIAGNOSTICS n = ROW_COUNT; INSERT INTO ledger VALUES (n); END $$;

-- case: savepoints
BEGIN;
INSERT INTO ledger VALUES (10);
SAVEPOINT a;
DELETE FROM ledger;
SAVEPOINT b;
ROLLBACK TO a;
INSERT INTO ledger VALUES (11);
RELEASE a;
COMMIT;

-- case: a deferred trigger sees the script's settings
CREATE FUNCTION note_tenant() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO ledger VALUES (NEW.n, current_setting('app.tenant')); RETURN NULL; END $$;
CREATE CONSTRAINT TRIGGER notes AFTER INSERT ON codes INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note_tenant();
-- script:
BEGIN;
SELECT set_config('app.' || 'tenant', '8', false);
INSERT INTO codes VALUES (2);
SET app.tenant = '9';
COMMIT;

-- case: a procedure that commits
CREATE PROCEDURE batches() LANGUAGE plpgsql AS $$
BEGIN FOR n IN 1..3 LOOP INSERT INTO ledger VALUES (n, 'batch'); IF n = 2 THEN ROLLBACK; ELSE COMMIT; END IF; END LOOP; END $$;
-- script:
CALL batches();

-- case: odd types [read]
SELECT * FROM vals;
SELECT '1.5'::money, point(1, 2), '[1,9)'::int4range, ROW(1, 'a b', NULL), 'a fat cat'::tsvector, '<a/>'::xml, 1e-320::float8, 'x'::"char";

-- case: multiranges [read since-14]
SELECT '{[1,2),[5,9)}'::int4multirange;

-- case: the results before a failure [read fails]
SELECT id FROM items ORDER BY id;
SELECT nothing FROM items;
SELECT 3;

-- case: a failure inside a transaction of reads [read fails]
PREPARE left_behind AS SELECT 1;
BEGIN;
SET work_mem = '9MB';
SELECT 1;
SELECT 1 / 0;
COMMIT;

-- case: a setting, and then a built-in [read]
SET TIME ZONE 'PRC';
SELECT to_timestamp(0), lower('A');

-- case: several settings as functions, before a choice of isolation [read]
SELECT set_config('app.tenant', '4', false) AS tenant, set_config('search_path', 'other', false) AS path;
BEGIN;
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
SELECT current_setting('app.tenant'), current_schema(), current_setting('transaction_isolation');
COMMIT;
PREPARE one AS SELECT 1;
EXECUTE one;
DEALLOCATE ALL;

-- case: a cursor that needs a real commit
BEGIN;
DECLARE held CURSOR WITH HOLD FOR SELECT 1;
SET LOCAL search_path TO other;
COMMIT;
SELECT current_schema();
BEGIN;
ROLLBACK;
FETCH held;

-- case: a block that sets up its session
DO $$ BEGIN SET search_path TO other, public; CREATE TEMP TABLE made (n int); PERFORM pg_advisory_lock(3); END $$;
INSERT INTO made VALUES (1);
SELECT set_config('ro' || 'le', 'pg_monitor', false);
SELECT current_user, current_schema();
