
-- INSERT items VALUES (5), (6)
-- The preview:
SELECT CAST(5 AS int) AS dbhub_1, CAST(6 AS int) AS dbhub_2
SELECT COUNT(*) FROM [dbo].[items]
-- The write:
SELECT MAX([id]) FROM [dbo].[items] WITH (READPAST, READCOMMITTEDLOCK)
-- It runs.
SELECT [id], [n] FROM [dbo].[items] WITH (READPAST, READCOMMITTEDLOCK) WHERE [id] > CONVERT(int, '7')

-- INSERT INTO tags VALUES ('a'), ('b')
-- The preview:
SELECT CAST('a' AS varchar(9)) AS dbhub_1, CAST('b' AS varchar(9)) AS dbhub_2
SELECT COUNT(*) FROM [dbo].[tags]
-- The write:
SELECT CONVERT(varbinary(max), CONVERT(nvarchar(max), [name])) FROM [dbo].[tags] WITH (UPDLOCK, HOLDLOCK) WHERE [name] IN (CAST((CAST(('a') AS nvarchar(max)) COLLATE Greek_BIN) AS varchar(9)), CAST((CAST(('b') AS nvarchar(max)) COLLATE Greek_BIN) AS varchar(9)))
-- It runs.
SELECT CONVERT(varbinary(max), CONVERT(nvarchar(max), [name])) FROM [dbo].[tags] WITH (UPDLOCK, HOLDLOCK) WHERE [name] IN (CAST((CAST(('a') AS nvarchar(max)) COLLATE Greek_BIN) AS varchar(9)), CAST((CAST(('b') AS nvarchar(max)) COLLATE Greek_BIN) AS varchar(9)))

-- INSERT t WITH (TABLOCK) SELECT id, n + 1 FROM u ORDER BY id
-- The preview:
SELECT COUNT(*) FROM (SELECT id, n + 1 FROM u) AS dbhub_new (dbhub_1, dbhub_2)
SELECT CAST(dbhub_1 AS int) AS dbhub_1, CAST(dbhub_2 AS int) AS dbhub_2 FROM (SELECT id, n + 1 FROM u) AS dbhub_new (dbhub_1, dbhub_2)
SELECT COUNT(*) FROM [dbo].[t]
-- The write:
SELECT (CAST((dbhub_1) AS int)) FROM (SELECT id, n + 1 FROM u ) AS dbhub_new (dbhub_1, dbhub_2)
-- It runs.

-- INSERT t SELECT TOP (3) id, ROW_NUMBER() OVER (ORDER BY n) FROM u ORDER BY id
-- The preview:
SELECT COUNT(*) FROM (SELECT TOP (3) id, ROW_NUMBER() OVER (ORDER BY n) FROM u ORDER BY id) AS dbhub_new (dbhub_1, dbhub_2)
SELECT COUNT(*) FROM [dbo].[t]
-- The write:
SELECT (CAST((dbhub_1) AS int)) FROM (SELECT TOP (3) id, ROW_NUMBER() OVER (ORDER BY n) FROM u ORDER BY id ) AS dbhub_new (dbhub_1, dbhub_2)
-- It runs.

-- INSERT TOP (2) t (id, n) SELECT id, n FROM u OPTION (MAXDOP 1)
-- The preview:
SELECT COUNT(*) FROM [dbo].[t]
-- The write:
SELECT [id] FROM [dbo].[t] WITH (READPAST, READCOMMITTEDLOCK) WHERE 1 = 1
-- It runs.
SELECT [id] FROM [dbo].[t] WITH (READPAST, READCOMMITTEDLOCK) WHERE 1 = 1

-- INSERT items DEFAULT VALUES
-- The preview:
SELECT COUNT(*) FROM [dbo].[items]
-- The write:
-- It runs.

-- UPDATE t WITH (ROWLOCK) SET n += 1 WHERE id = 1 OPTION (RECOMPILE)
-- The preview:
SELECT COUNT(*) FROM (SELECT 1 AS dbhub_one FROM t WHERE id = 1) AS dbhub_rows
SELECT t.[id] AS dbhub_1, t.[n] AS dbhub_2 FROM t WHERE id = 1
SELECT COUNT(*) FROM [dbo].[t]
-- The write:
SELECT t.[id], t.[n] FROM t WITH (UPDLOCK, HOLDLOCK) WHERE id = 1
-- It runs.

-- UPDATE TOP (5) t SET id = id + 1 OUTPUT inserted.id WHERE n = 1
-- The preview:
SELECT COUNT(*) FROM (SELECT TOP (5) 1 AS dbhub_one FROM t WHERE n = 1) AS dbhub_rows
SELECT TOP (5) t.[id] AS dbhub_1, CAST(id + 1 AS int) AS dbhub_2 FROM t WHERE n = 1
SELECT COUNT(*) FROM [dbo].[t]
-- The write:
SELECT TOP (5) t.[id], t.[n] FROM t WITH (UPDLOCK, HOLDLOCK) WHERE n = 1
SELECT [id] FROM [dbo].[t] WITH (READPAST, READCOMMITTEDLOCK) WHERE 1 = 1
-- It runs.
SELECT [id] FROM [dbo].[t] WITH (READPAST, READCOMMITTEDLOCK) WHERE 1 = 1

-- UPDATE x SET x.n = u.n FROM t AS x WITH (INDEX (i)) JOIN u ON u.id = x.id
-- The preview:
SELECT COUNT(*) FROM (SELECT 1 AS dbhub_one FROM (SELECT DISTINCT x.[id] AS dbhub_1 FROM t AS x WITH (INDEX (i)) JOIN u ON u.id = x.id) AS dbhub_keys JOIN t AS x ON x.[id] = dbhub_keys.dbhub_1) AS dbhub_rows
SELECT x.[id] AS dbhub_1, x.[n] AS dbhub_2, CAST(u.n AS int) AS dbhub_3 FROM t AS x WITH (INDEX (i)) JOIN u ON u.id = x.id
SELECT COUNT(*) FROM [dbo].[t]
-- The write:
SELECT x.[id], x.[n] FROM (SELECT DISTINCT x.[id] AS dbhub_1 FROM t AS x WITH (INDEX (i)) JOIN u ON u.id = x.id ) AS dbhub_keys JOIN t AS x WITH (UPDLOCK, HOLDLOCK) ON x.[id] = dbhub_keys.dbhub_1
-- It runs.

-- UPDATE t SET n = u.n FROM u WHERE u.id = t.id
-- The preview:
SELECT COUNT(*) FROM (SELECT 1 AS dbhub_one FROM t WHERE EXISTS (SELECT 1 FROM u WHERE u.id = t.id)) AS dbhub_rows
SELECT t.[id] AS dbhub_1, t.[n] AS dbhub_2, CAST(u.n AS int) AS dbhub_3 FROM t, u WHERE u.id = t.id
SELECT COUNT(*) FROM [dbo].[t]
-- The write:
SELECT t.[id], t.[n] FROM t WITH (UPDLOCK, HOLDLOCK) WHERE EXISTS (SELECT 1 FROM u WHERE u.id = t.id)
-- It runs.

-- DELETE FROM t WITH (READPAST) WHERE n = 1
-- The preview:
SELECT COUNT(*) FROM (SELECT 1 AS dbhub_one FROM t WHERE n = 1) AS dbhub_rows
SELECT t.[id] AS dbhub_1, t.[n] AS dbhub_2 FROM t WHERE n = 1
SELECT COUNT(*) FROM [dbo].[t]
-- The write:
-- It runs.

-- DELETE x FROM t x (NOLOCK) WHERE n = 1
-- The preview:
SELECT COUNT(*) FROM (SELECT 1 AS dbhub_one FROM t x WHERE n = 1) AS dbhub_rows
SELECT x.[id] AS dbhub_1, x.[n] AS dbhub_2 FROM t x WHERE n = 1
SELECT COUNT(*) FROM [dbo].[t]
-- The write:
SELECT x.[id], x.[n] FROM t x WITH (UPDLOCK, HOLDLOCK) WHERE n = 1
-- It runs.

-- DELETE TOP (10) PERCENT FROM t
-- The preview:
SELECT COUNT(*) FROM (SELECT TOP (10) PERCENT 1 AS dbhub_one FROM t) AS dbhub_rows
SELECT TOP (10) PERCENT t.[id] AS dbhub_1, t.[n] AS dbhub_2 FROM t
SELECT COUNT(*) FROM [dbo].[t]
-- The write:
SELECT TOP (10) PERCENT t.[id], t.[n] FROM t WITH (UPDLOCK, HOLDLOCK)
-- It runs.

-- ;WITH old AS (SELECT id FROM u) DELETE t WHERE id IN (SELECT id FROM old)
-- The preview:
WITH old AS (SELECT id FROM u) SELECT COUNT(*) FROM (SELECT 1 AS dbhub_one FROM t WHERE id IN (SELECT id FROM old)) AS dbhub_rows
WITH old AS (SELECT id FROM u) SELECT t.[id] AS dbhub_1, t.[n] AS dbhub_2 FROM t WHERE id IN (SELECT id FROM old)
WITH old AS (SELECT id FROM u) SELECT COUNT(*) FROM [dbo].[t]
-- The write:
WITH old AS (SELECT id FROM u) SELECT t.[id], t.[n] FROM t WITH (UPDLOCK, HOLDLOCK) WHERE id IN (SELECT id FROM old)
-- It runs.

-- WITH first AS (SELECT TOP (1) * FROM t ORDER BY id) DELETE first
-- The preview:
-- The write:
-- It runs.

-- MERGE t WITH (HOLDLOCK) AS x USING (VALUES (1, 2)) AS s (id, n) ON s.id = x.id WHEN MATCHED THEN UPDATE SET n = s.n WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.n) WHEN NOT MATCHED BY SOURCE THEN DELETE;
-- The preview:
SELECT (SELECT COUNT(*) FROM (SELECT 1 AS dbhub_one FROM t AS x WHERE EXISTS (SELECT 1 FROM (VALUES (1, 2)) AS s (id, n) WHERE (s.id = x.id))) AS dbhub_rows), (SELECT COUNT(*) FROM (SELECT 1 AS dbhub_one FROM t AS x WHERE NOT EXISTS (SELECT 1 FROM (VALUES (1, 2)) AS s (id, n) WHERE (s.id = x.id))) AS dbhub_rows), (SELECT COUNT(*) FROM (SELECT s.id AS dbhub_1, s.n AS dbhub_2 FROM (VALUES (1, 2)) AS s (id, n) WHERE NOT EXISTS (SELECT 1 FROM t AS x WHERE (s.id = x.id))) AS dbhub_new (dbhub_1, dbhub_2))
SELECT x.[id] AS dbhub_1, x.[n] AS dbhub_2, CAST(s.n AS int) AS dbhub_3 FROM t AS x, (VALUES (1, 2)) AS s (id, n) WHERE (s.id = x.id)
SELECT CAST(dbhub_1 AS int) AS dbhub_1, CAST(dbhub_2 AS int) AS dbhub_2 FROM (SELECT s.id AS dbhub_1, s.n AS dbhub_2 FROM (VALUES (1, 2)) AS s (id, n) WHERE NOT EXISTS (SELECT 1 FROM t AS x WHERE (s.id = x.id))) AS dbhub_new (dbhub_1, dbhub_2)
SELECT x.[id] AS dbhub_1, x.[n] AS dbhub_2 FROM t AS x WHERE NOT EXISTS (SELECT 1 FROM (VALUES (1, 2)) AS s (id, n) WHERE (s.id = x.id))
SELECT COUNT(*) FROM [dbo].[t]
-- The write:
SELECT x.[id], x.[n] FROM t AS x WITH (UPDLOCK, HOLDLOCK) WHERE EXISTS (SELECT 1 FROM (VALUES (1, 2)) AS s (id, n) WHERE (s.id = x.id))
SELECT (CAST((dbhub_1) AS int)) FROM (SELECT s.id AS dbhub_1, s.n AS dbhub_2 FROM (VALUES (1, 2)) AS s (id, n) WHERE NOT EXISTS (SELECT 1 FROM t AS x WHERE (s.id = x.id)) ) AS dbhub_new (dbhub_1, dbhub_2)
SELECT x.[id], x.[n] FROM t AS x WITH (UPDLOCK, HOLDLOCK) WHERE NOT EXISTS (SELECT 1 FROM (VALUES (1, 2)) AS s (id, n) WHERE (s.id = x.id))
-- It runs.

-- DECLARE @n int = 1; DELETE t WHERE n = @n
-- The preview:
SELECT COUNT(*) FROM [dbo].[t]
-- The write:
SELECT t.[id], t.[n] FROM t WITH (UPDLOCK, HOLDLOCK)
-- It runs.

-- IF NOT EXISTS (SELECT 1 FROM t WHERE id = 1) INSERT t VALUES (1, 2)
-- The preview:
SELECT CAST(1 AS int) AS dbhub_1, CAST(2 AS int) AS dbhub_2
SELECT COUNT(*) FROM [dbo].[t]
-- The write:
SELECT t.[id], t.[n] FROM t WITH (UPDLOCK, HOLDLOCK)
SELECT [id] FROM [dbo].[t] WITH (READPAST, READCOMMITTEDLOCK) WHERE 1 = 1
-- It runs.
SELECT [id] FROM [dbo].[t] WITH (READPAST, READCOMMITTEDLOCK) WHERE 1 = 1
