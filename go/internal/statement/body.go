package statement

import (
	"strings"
)

// JudgeBody looks in a stored routine for what would get past the engine's
// read-only mode. Plain changes to tables are left to that mode, since the
// branch that makes them may never be taken.
func (d *Dialect) JudgeBody(body string) Verdict {
	ts, err := d.lex(body)
	if err != nil {
		return write("its body cannot be understood")
	}
	verdict := underEveryReading(ts, d.body)
	verdict.Commits = ts.has("commit", "rollback", "call")
	return verdict
}

func (d *Dialect) body(ts tokens) Verdict {
	verdict := d.calls(ts)
	for i := 0; i < len(ts) && verdict.IsRead(); i++ {
		t, rest := ts[i], ts[i:]
		startsStatement := (i == 0 || ts[i-1].is(";", "begin", "then", "else", "loop", "atomic")) &&
			!rest.at(1).is(":", "=", ".", "[", "end", "when", "else")
		switch {
		case d.Escapes.starts(rest):
			return uses(d.Escapes.match(rest))
		case startsStatement && d.EscapingCommands.starts(rest) && !d.HarmlessCommands.starts(rest):
			return uses([]string{t.text})
		case ts.at(i-1).is("set", ",") && d.assignsSystemVariable(rest):
			return write("it sets a system variable")
		case t.is("call") && rest.at(2).is("."):
			verdict.Routines = append(verdict.Routines, rest.routineAt(min(3, len(rest)-1)))
		case t.is("call") && rest.at(1).isName():
			verdict.Routines = append(verdict.Routines, rest.routineAt(1))
		case t.is("execute"):
			dynamic, length := d.dynamicSQL(rest[1:])
			verdict, i = verdict.and(dynamic), i+length
		}
	}
	return verdict
}

func (d *Dialect) assignsSystemVariable(ts tokens) bool {
	return ts[0].kind == variable && !ts[0].isUserVariable() && !ts.at(1).is(",", ")", ";", "into") ||
		d.Scopes.starts(ts) && ts.at(1).isName() && ts.at(2).is("=", ":", ".")
}

// hole stands in dynamic SQL for a name or a value that the routine quotes.
const hole = "dbhub_hole"

// dynamicSQL judges the argument of a routine's EXECUTE and returns its length in
// tokens. It is a read only if it is a constant read with safely quoted holes.
func (d *Dialect) dynamicSQL(ts tokens) (Verdict, int) {
	unknown := write("it runs SQL from a string")
	if end := ts.index(";", "into", "using", "loop"); end >= 0 {
		ts = ts[:end]
	}
	text, known := ts.template()
	code, err := d.lex(text)
	if !known || err != nil || code.has(";") {
		return unknown, len(ts)
	}
	// A hole inside quotes, or in a function's name, can be filled with anything.
	holes := 0
	for i, t := range code {
		if t.isName() && !strings.Contains(text[t.start:t.end], `"`) && !code.at(i+1).is("(") {
			holes += strings.Count(t.text, hole)
		}
	}
	if holes != strings.Count(text, hole) || len(code) == 0 || !d.Queries.starts(code.head()) {
		return unknown, len(ts)
	}
	return underEveryReading(code, d.classify), len(ts)
}

// template evaluates strings joined by || and passed through format() and quote_*().
func (ts tokens) template() (text string, known bool) {
	var out strings.Builder
	partners := ts.partners()
	for i := 0; i < len(ts); i++ {
		switch t := ts[i]; {
		case t.is("|"):
		case t.kind == literal && !strings.Contains(t.text, `\`):
			out.WriteString(t.value())
		case t.is("quote_ident", "quote_literal", "quote_nullable") && partners[i+1] > i:
			out.WriteString(hole)
			i = partners[i+1]
		case t.is("format") && partners[i+1] > i && ts[i+2].kind == literal && ts.at(i+3).is(",", ")"):
			filled := strings.NewReplacer("%%", "", "%I", hole, "%L", hole).Replace(ts[i+2].value())
			if strings.ContainsAny(filled, `%\`) {
				return "", false
			}
			out.WriteString(strings.NewReplacer("%%", "%", "%I", hole, "%L", hole).Replace(ts[i+2].value()))
			i = partners[i+1]
		default:
			return "", false
		}
	}
	return out.String(), true
}

// value returns the contents of a string that has no backslash.
func (t token) value() string {
	if t.text[0] == '$' {
		tag := strings.IndexByte(t.text[1:], '$') + 2
		return t.text[tag : len(t.text)-tag]
	}
	return strings.ReplaceAll(t.text[strings.IndexAny(t.text, `'"`)+1:len(t.text)-1], "''", "'")
}
