package engine

// Browsing is how the console shows an engine's tables and SQL. An engine without it has only the editor.
type Browsing struct {
	// Page follows a query, and keeps %[1]d of its rows after the first %[2]d.
	Page string
	// AnyOrder is what to sort by if Page needs an ORDER BY and the table has no key.
	AnyOrder string
	// Contains is the condition that the column %s, of any type, holds the text ? in any case. Nothing is a wildcard.
	Contains string
	// Printed, if set, returns SQL for the text that a column is shown as, where Contains would make another of it.
	// Parsed returns SQL for the value that such a text stands for. Each returns its SQL as it is for other types.
	Printed, Parsed func(sql, columnType string) string
	// Bytes is the literal for the hexadecimal digits %s, for an engine without Parsed.
	Bytes string
	// ShownFloat is the column %s of 32-bit floats, for an engine where such a value does not equal its own digits.
	ShownFloat string
	// Highlighting is CodeMirror's name for the dialect.
	Highlighting string
}
