package sqlite

import "dsh-dbhub-live/internal/engine"

// A value is not cut, since that would turn a number into text, and it has no network to cross.
// LIKE would ignore case only in ASCII.
var sampling = engine.Sampling{
	Limited: "SELECT %[1]s LIMIT %[2]d",
	Prefix:  "%[1]s",
	Matches: "%s GLOB :pattern",
	Letter:  "[%[1]c%[2]c]", Gap: "*", Ends: "*",

	GroupPrefix: "%[1]s", // min would choose the row that the query's own bare columns come from
}
