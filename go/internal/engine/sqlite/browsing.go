package sqlite

import "dsh-dbhub-live/internal/engine"

// SQLite knows the case of ASCII letters only.
var browsing = engine.Browsing{
	Page:         "LIMIT %[1]d OFFSET %[2]d",
	Contains:     "instr(lower(%s), lower(?)) > 0",
	Bytes:        "X'%s'",
	Highlighting: "SQLite",
}
