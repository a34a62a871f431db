SELECT routine_type, routine_schema, routine_name
FROM information_schema.routines
WHERE routine_name = :name
  AND LOWER(routine_schema) = LOWER(COALESCE(NULLIF(:schema, ''), NULLIF(:caller, ''), DATABASE()))
