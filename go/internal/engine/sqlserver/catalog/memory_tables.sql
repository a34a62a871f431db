SELECT name FROM sys.tables WHERE is_memory_optimized = :yes
