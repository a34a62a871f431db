package statement

import "slices"

// Called returns the name of a routine that the statement calls, or of a built-in with a side effect other than taking
// a sequence's value. It is empty if there is none. Unlike a Verdict, it knows the parentheses of a write.
func (s *Statement) Called() (name string) {
	if s.RunsLater() && !s.code.Has("select") {
		return ""
	}
	code := slices.Clone(s.code)
	for i, t := range s.code {
		isTable := s.code.At(i+1).Is("(") && s.code.followsTableKeyword(i)
		isOptions := t.Is("with", "stdin", "stdout") && s.code.At(0).Is("copy")
		if isTable || isOptions ||
			t.Is("conflict", "insert", "set", "value", "returning", "output", "materialized", "nextval") {
			code[i] = Token{Kind: Number}
		} else if t.IsName() && s.code.At(i+1).Is("(") && s.dialect.HasSideEffects(t.Text) {
			name, code[i] = t.Text, Token{Kind: Number}
		}
	}
	if routines := s.Calls(code).Routines; len(routines) > 0 {
		return routines[0].Name
	}
	return name
}

// followsTableKeyword reports whether the name that ends at i is that of the table which a statement writes to.
func (ts Tokens) followsTableKeyword(i int) bool {
	for ts.At(i - 1).Is(".") {
		i -= 2
	}
	return ts.At(i-1).Is("into", "insert", "replace", "ignore", "table") || i == 1 && ts[0].Is("copy")
}
