-- The first four are the system's. On Azure, DB_ID() need not be the id that this view has.
SELECT name FROM sys.databases
WHERE database_id > 4 AND name <> DB_NAME() AND state = 0 AND HAS_DBACCESS(name) = :yes
ORDER BY name
