SELECT table_name, view_definition
FROM information_schema.views
WHERE /*!80013 table_catalog = 'def' AND */ table_schema = DATABASE()
