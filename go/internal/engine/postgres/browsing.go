package postgres

import "dsh-dbhub-live/internal/engine"

// A nondeterministic collation would refuse the search, and lower needs one that knows more than ASCII.
var browsing = engine.Browsing{
	Page:         "LIMIT %[1]d OFFSET %[2]d",
	Contains:     `strpos(lower(CAST(%s AS text) COLLATE "default"), lower(?)) > 0`,
	Bytes:        "decode('%s', 'hex')",
	Highlighting: "PostgreSQL",
}
