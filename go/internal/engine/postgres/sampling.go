package postgres

import "dsh-dbhub-live/internal/engine"

// Unlike a cast, concat prints a value as psql does. A nondeterministic collation would refuse a pattern.
var sampling = engine.Sampling{
	Limited: "SELECT %[1]s LIMIT %[2]d",
	Prefix:  "CASE WHEN %[1]s IS DISTINCT FROM NULL THEN pg_catalog.left(pg_catalog.concat(%[1]s), %[2]d) END",
	Matches: `CAST(%s AS text) COLLATE "C" ~ :pattern`,
	Letter:  "[%[1]c%[2]c]", Gap: "[^0-9A-Za-z]*",

	GroupPrefix: `pg_catalog.left(pg_catalog.min(CAST(%[1]s AS pg_catalog.text) COLLATE "C"), %[2]d)`,
}
