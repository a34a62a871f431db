package mysql

import "dsh-dbhub-live/internal/engine"

var sampling = engine.Sampling{
	Limited: "SELECT %[1]s LIMIT %[2]d",
	Prefix:  "LEFT(%[1]s, %[2]d)",
	Matches: "LOWER(CONVERT(%s USING utf8mb4)) LIKE :pattern",
	Letter:  "%[1]c", Gap: "%", Ends: "%",

	GroupPrefix: "MIN(LEFT(%[1]s, %[2]d))",
}
