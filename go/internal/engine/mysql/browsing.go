package mysql

import "dsh-dbhub-live/internal/engine"

var browsing = engine.Browsing{
	Page:         "LIMIT %[1]d OFFSET %[2]d",
	Contains:     "LOCATE(LOWER(CONVERT(? USING utf8mb4)), LOWER(CONVERT(%s USING utf8mb4))) > 0",
	Bytes:        "X'%s'",
	ShownFloat:   "(CONCAT(%s) + 0)",
	Highlighting: "MySQL",
}
