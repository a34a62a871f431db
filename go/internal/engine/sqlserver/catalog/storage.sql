-- The rows are in the heap or in the clustered index.
SELECT s.name, o.name, SUM(p.rows), CASE WHEN MAX(p.partition_number) > 1 THEN 'PARTITIONED' END
FROM sys.objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN sys.partitions p ON p.object_id = o.object_id AND p.index_id IN (0, 1)
WHERE (s.name = :schema OR :schema = '' AND o.is_ms_shipped = 0) AND (:narrowed = 0 OR o.name IN (:tables))
GROUP BY s.name, o.name
