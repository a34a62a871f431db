SELECT event_object_schema, event_object_table, trigger_name, CONCAT(action_timing, ' ', event_manipulation), '',
  IF(:bodies = 1, action_statement, '')
FROM information_schema.triggers
WHERE event_object_schema IN (:schemas) AND (:narrowed = 0 OR event_object_table IN (:tables))
  AND CONVERT(trigger_name USING utf8mb4) LIKE :pattern ESCAPE '!'
ORDER BY 1, 2, 3
