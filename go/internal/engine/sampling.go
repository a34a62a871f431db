package engine

// Sampling is how an engine spells the reads that look at a table's values. Its zero value means that it has none.
type Sampling struct {
	// Limited is a query for at most %[2]d rows, where %[1]s is all that follows SELECT.
	Limited string
	// Prefix is the column %[1]s as the native client prints it. It may be cut after %[2]d characters.
	Prefix string
	// PrefixTypes, if any, are the only ones that Prefix prints exactly.
	PrefixTypes []string
	// GroupPrefix, if there is one, is Prefix for any one row of a group. It changes no other column of the result.
	GroupPrefix string
	// Matches is the condition that the column %s, of any type, matches :pattern.
	Matches string
	// A pattern has a Letter for each letter, with Gap between them and Ends at both ends. Letter matches both
	// %[1]c and its capital %[2]c, whatever the collation. Gap matches at least any spaces and punctuation.
	Letter, Gap, Ends string
}
