-- This adds every object whose name stands in the SQL of one that is wanted, to any depth. A name that is there by
-- chance does no harm. The list of dependencies would be exact, but only a database's owner may read it.
DECLARE @reached TABLE (name sysname COLLATE Latin1_General_CI_AI, depth int);
DECLARE @depth int = 0;
INSERT @reached
SELECT DISTINCT o.name COLLATE Latin1_General_CI_AI, 0 FROM sys.objects o
WHERE o.name COLLATE Latin1_General_CI_AI IN (:tables) OR o.name COLLATE Latin1_General_CI_AI IN (:routines);
WHILE @depth < 32 AND EXISTS (SELECT 1 FROM @reached WHERE depth = @depth) AND (SELECT COUNT(*) FROM @reached) < 200
BEGIN
  INSERT @reached
  SELECT DISTINCT named.name COLLATE Latin1_General_CI_AI, @depth + 1
  FROM @reached r
  JOIN sys.objects o ON o.name COLLATE Latin1_General_CI_AI = r.name
  JOIN sys.sql_modules m ON m.object_id = o.object_id
  JOIN sys.objects named
    ON CHARINDEX(named.name COLLATE Latin1_General_CI_AI, m.definition COLLATE Latin1_General_CI_AI) > 0
  WHERE r.depth = @depth AND named.type IN ('U', 'ET', 'V', 'SN', 'P', 'FN', 'IF', 'TF')
    AND NOT EXISTS (SELECT 1 FROM @reached known WHERE known.name = named.name COLLATE Latin1_General_CI_AI);
  SET @depth += 1;
END;
{{defined OR o.name COLLATE Latin1_General_CI_AI IN (SELECT name FROM @reached)}}
