package statement

import (
	"cmp"
	"strings"
)

// Warning says what the user should notice before approving, if anything.
func (s *Statement) Warning() string {
	// A server may skip a conditional comment, and with it a WHERE.
	return cmp.Or(s.dialect.warning(s.code), s.dialect.warning(s.tokens.reading(0)))
}

func (d *Dialect) warning(ts tokens) string {
	switch head := ts.head(); {
	case head.at(0).is("do") && d.anonymousBlocks:
		code, _ := d.lex(head.firstString())
		return code.reading(0).danger()
	case head.at(0).is("alter") && head.outermost().has("drop"), head.at(2).is("replace") && head.at(3).is("table", "database"):
		return "drops part of the schema"
	case d.runLater.starts(head):
		return ""
	}
	return ts.danger()
}

// danger finds a DROP, a TRUNCATE, or a change without WHERE, wherever it starts.
func (ts tokens) danger() string {
	// unfiltered holds, for each open parenthesis, the verb of a change that has no WHERE yet.
	unfiltered := []string{""}
	for i := 0; i <= len(ts); i++ {
		t, verb := ts.at(i), &unfiltered[len(unfiltered)-1]
		isClause := ts.at(i-1).is("key", "do", "on", "as") || ts.at(i-1).is("for") && !ts[0].is("set") || ts.at(i-2).is("matched") || ts.at(i+1).is("set", "statistics")
		startsChange := t.is("update", "delete") && !isClause
		switch {
		case *verb != "" && (startsChange || t.kind == none || t.is(";", ")", "select", "insert")):
			return strings.ToUpper(*verb) + " without WHERE affects every row"
		case t.is("drop") && !ts.at(i-1).is("commit"):
			return "DROP removes the object and its data"
		case t.is("truncate") && !ts.at(i+1).is("("):
			return "TRUNCATE removes every row"
		case startsChange:
			*verb = t.text
		case t.is("where"):
			*verb = ""
		case t.is("("):
			unfiltered = append(unfiltered, "")
		case t.is(")") && len(unfiltered) > 1:
			unfiltered = unfiltered[:len(unfiltered)-1]
		}
	}
	return ""
}
