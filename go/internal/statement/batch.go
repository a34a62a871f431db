package statement

// What must be known of a batch, whose statements only the server can tell apart.

// IsLastResult reports whether a batch is known to print nothing after its nth result set.
func (s *Statement) IsLastResult(n int) bool {
	outputs := 0
	for i, t := range s.code {
		before := i - 1
		for t.is("select") && s.code.at(before).is("(") {
			before--
		}
		// Counting a subquery by mistake only costs time, so only the plain ones are left out.
		continues := s.code.at(before).is("union", "all", "except", "intersect") ||
			before < i-1 && s.code.at(before).is("from", "join", "apply", "in", "exists", "as", "select", ",", "=")
		switch {
		case t.is("while", "goto"):
			return false
		case t.is("print", "raiserror"), t.is("select") && !continues, t.is("fetch") && !s.code.at(before).is("row", "rows"):
			outputs++
		}
	}
	return n >= outputs
}

// sqlserverStatements are the common first words that cannot be a procedure's name, which needs no EXEC there.
var sqlserverStatements = phrasesOf("select, with, declare, set, print, if, while, begin, insert, update, delete, merge, truncate, create, alter, drop, grant, deny, revoke, use")

// CallsProcedure reports whether a batch may run a procedure or SQL from a string, and so may commit unseen.
func (s *Statement) CallsProcedure() bool {
	return !s.dialect.runLater.starts(s.code) && (s.code.has("exec", "execute") || !sqlserverStatements.starts(s.code.head()))
}
