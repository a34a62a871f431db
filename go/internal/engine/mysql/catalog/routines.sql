SELECT routine_type, routine_schema, routine_name, routine_schema = DATABASE(),
  CAST(IF(routine_definition <> '', routine_definition, '?') AS BINARY)
FROM information_schema.routines
WHERE routine_name = :name
  AND LOWER(routine_schema) = LOWER(COALESCE(NULLIF(:schema, ''), NULLIF(:caller, ''), DATABASE()))
