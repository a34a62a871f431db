-- The body is NULL for an account that may not read it.
SELECT routine_schema, routine_definition, sql_mode, 0
FROM information_schema.routines
WHERE routine_name = :name
  AND LOWER(routine_schema) = LOWER(COALESCE(NULLIF(:schema, ''), NULLIF(:caller, ''), DATABASE()))
