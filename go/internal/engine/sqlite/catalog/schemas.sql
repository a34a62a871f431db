SELECT 'main', 'current', '', 'main' LIKE :pattern ESCAPE '!'
