-- Values and names that a reader of dumps could get wrong.
CREATE SCHEMA "a b";
CREATE TYPE mood AS ENUM ('sad', 'it''s fine');
CREATE TABLE "a b"."Odd; ""name""" (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, "from stdin" text);
INSERT INTO "a b"."Odd; ""name""" ("from stdin") VALUES (NULL), (''), ('\N'), ('\.'), (E'a\n\\.\nb'), (E'\t\r\b\f\x01'),
  ('it''s $$ /* -- "; DROP TABLE texts;'), (E'COPY texts FROM stdin;\n'), ('\restrict x'), (':name ? $1'),
  (U&'好\+01F469\200D\+01F4BB\00A0\FEFF'), (repeat('long', 5000)), ('row-secret');
CREATE TABLE texts (k text PRIMARY KEY);
INSERT INTO texts VALUES (''), ('\.'), ('\'), (E'a\tb\nc'), ('it''s'), ('NULL');
CREATE TABLE types (
  at timestamptz, b bytea, n numeric, f float8, j jsonb, a text[], m mood, i interval, r int4range,
  twice numeric GENERATED ALWAYS AS (n * 2) STORED, note text DEFAULT '\x', PRIMARY KEY (at, b)
);
INSERT INTO types (at, b, n, f, j, a, m, i, r) VALUES
  ('2024-02-29 01:02:03.456789+08', '\x00ff5c2e0a', 12345678901234567890.120, 0.1, '{"a": "\\\n"}', '{NULL,"",",\\"}',
    'it''s fine', '1 mon -2 days', '[1,)'),
  ('-infinity', '', 'NaN', '-0', 'null', '{}', NULL, NULL, 'empty');
CREATE TABLE parts (id serial, day date, PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
CREATE TABLE parts_rest PARTITION OF parts DEFAULT;
INSERT INTO parts (day) VALUES ('2024-01-01'), ('2025-01-01');
CREATE TABLE empty (id int PRIMARY KEY);
CREATE FUNCTION looks_like_a_dump() RETURNS text LANGUAGE sql AS $body$ SELECT '
COPY texts FROM stdin;
not a row
\.
' $body$;
