package engine

// Browsing is how the console shows an engine's tables and SQL. An engine without it has only the editor.
type Browsing struct {
	// Page follows a query, and keeps %[1]d of its rows after the first %[2]d.
	Page string
	// AnyOrder is what to sort by if Page needs an ORDER BY and the table has no key.
	AnyOrder string
	// Contains is the condition that the column %s, of any type, holds the text ? in any case. Nothing is a wildcard.
	Contains string
	// Highlighting is CodeMirror's name for the dialect.
	Highlighting string
}
