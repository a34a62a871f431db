package sqlserver

import "dsh-dbhub-live/internal/engine"

var browsing = engine.Browsing{
	Page:         "OFFSET %[2]d ROWS FETCH NEXT %[1]d ROWS ONLY",
	AnyOrder:     "(SELECT NULL)",
	Contains:     "CHARINDEX(LOWER(?), LOWER(CAST(%s AS nvarchar(max)))) > 0",
	Highlighting: "MSSQL",
}
