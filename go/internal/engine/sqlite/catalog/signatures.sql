-- SQLite stores no routines.
SELECT '', '', '', '', '', '', 0 WHERE false
