-- The schemas of the fixed database roles are numbered from 16384.
SELECT s.name,
  CASE
    WHEN s.name = SCHEMA_NAME() THEN 'current'
    WHEN s.name IN ('sys', 'INFORMATION_SCHEMA', 'guest') OR s.schema_id BETWEEN 16384 AND 16399 THEN 'system'
    ELSE 'searched'
  END,
  CAST(d.value AS nvarchar(4000)),
  CASE WHEN (LOWER(s.name) LIKE LOWER(:pattern) ESCAPE '!' OR LOWER(CAST(d.value AS nvarchar(4000))) LIKE LOWER(:comment) ESCAPE '!') THEN 1 ELSE 0 END
FROM sys.schemas s
LEFT JOIN sys.extended_properties d
  ON d.class = 3 AND d.major_id = s.schema_id AND d.minor_id = 0 AND d.name = 'MS_Description'
ORDER BY s.name
