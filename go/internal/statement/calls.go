package statement

import (
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// Routine names a function or a procedure as a statement calls it.
type Routine struct{ Schema, Name string }

// calls sorts the functions that ts calls into those with side effects, harmless built-ins and the rest.
func (d *Dialect) calls(ts tokens) Verdict {
	var verdict Verdict
	ts = ts.withSliceBounds()
	partners := ts.partners()
	seen, members := map[Routine]bool{}, map[string]bool{}
	for i, t := range ts {
		isCall := t.isName() && ts.at(i+1).is("(")
		switch {
		case d.AdvancesSequence.starts(ts[i:]),
			d.DottedSequences && t.isName() && t.text == "nextval" && ts.at(i-1).is("."):
			return write("it advances a sequence")
		case !isCall && t.isName() && d.MemberCalls && ts.at(i-1).is(".") && !members[t.text]:
			verdict.Members, members[t.text] = append(verdict.Members, t.text), true
		}
		// Where no routine is looked up, telling calls from column lists could only lose one.
		if !isCall || d.Builtins != "" && ts.isColumnList(i, partners) {
			continue
		}
		routine := ts.routineAt(i)
		isPlain := routine.Schema == "" && (!d.StrictCalls || t.kind == word && t.end == ts[i+1].start)
		switch {
		case t.kind == word && routine.Schema == "" && d.BeforeParenthesis.starts(ts[i:]), seen[routine] && isPlain:
			continue
		case d.RunsSQL.has(routine.Name):
			verdict = verdict.and(d.queriesIn(routine.Name, ts[i+2:]))
			continue
		case d.HasSideEffects(routine.Name):
			return write("it calls %s, which has side effects", routine.Name)
		case d.Builtins == "":
		case isPlain && lists(d.BuiltinsAtTimes, routine.Name) && !d.IsBuiltin(routine.Name):
			verdict.Builtins = append(verdict.Builtins, routine.Name)
		case !d.IsBuiltin(routine.Name), !isPlain && (d.BuiltinSchema == "" || routine.Schema != d.BuiltinSchema):
			verdict.Routines = append(verdict.Routines, routine)
		case isPlain && d.Overloading:
			verdict.Builtins = append(verdict.Builtins, routine.Name)
		}
		seen[routine] = isPlain || seen[routine]
	}
	return verdict
}

// queriesIn judges a function that runs SQL from its arguments. It is a read if that SQL is written out and is one.
func (d *Dialect) queriesIn(function string, arguments tokens) Verdict {
	queries := tokens{arguments.at(0)}
	if d.RunsSecondSQL.has(function) && arguments.at(1).is(",") && arguments.at(2).kind != number {
		queries = append(queries, arguments.at(2))
	}
	// The engine still checks that no function of the user's has the same name.
	verdict := Verdict{Builtins: []string{function}}
	for i, argument := range queries {
		unknown := write("it calls %s with SQL that is not written out as one plain string", function)
		if argument.kind != literal || strings.Contains(argument.text, `\`) || !arguments.at(2*i+1).is(",", ")") {
			return unknown
		}
		query, err := d.lex(argument.value())
		nests := slices.ContainsFunc(query, func(t token) bool { return t.isName() && d.RunsSQL.has(t.text) })
		if err != nil || nests || len(query) == 0 || query[:len(query)-1].has(";") {
			return unknown
		}
		verdict = verdict.and(underEveryReading(query, d.innerQuery))
	}
	return verdict
}

// withSliceBounds reads :name as a name where it cannot be a placeholder, as in a[:f(x)].
func (ts tokens) withSliceBounds() tokens {
	cloned := false
	for i, t := range ts {
		if t.kind != placeholder || t.text[0] != ':' || !ts.at(i+1).is("(", ".") {
			continue
		}
		if !cloned {
			ts, cloned = slices.Clone(ts), true
		}
		ts[i].kind, ts[i].text = word, LowerASCII(t.text[1:])
	}
	return ts
}

// HasSideEffects reports whether a function of this name is known to have them. Some collations ignore width.
func (d *Dialect) HasSideEffects(function string) bool {
	return d.SideEffects.has(strings.ToLower(width.Fold.String(function)))
}

// IsBuiltin reports whether the engine has a harmless function of this name.
func (d *Dialect) IsBuiltin(function string) bool { return lists(d.Builtins, function) }

// lists searches the text, which costs less than building a set at every start.
func lists(lines, name string) bool {
	return !strings.Contains(name, "\n") && strings.Contains(lines, "\n"+name+"\n")
}

func (ts tokens) routineAt(i int) Routine {
	if ts.at(i-1).is(".") && ts.at(i-2).isName() {
		return Routine{Schema: ts[i-2].text, Name: ts[i].text}
	}
	return Routine{Name: ts[i].text}
}

// isColumnList reports whether the name and parenthesis at i are an alias, a type, a table or a CTE instead of a call.
func (ts tokens) isColumnList(i int, partners map[int]int) bool {
	before := ts.at(i - 1)
	switch {
	case before.is("as", "into"):
		return !ts.at(i - 2).is("as") // unless that word is itself a label
	case before.is(":"):
		return ts.at(i - 2).is(":")
	case before.is(")"):
		return ts.at(partners[i-1]+1).is("select", "values", "with") && !ts.at(partners[i-1]-1).is("on")
	}
	after := ts.from(partners[i+1] + 1)
	return before.is("with", "recursive", ",") && after.at(0).is("as") && after.at(1).is("(") &&
		(after.at(2).is("select", "with") || after.at(2).is("values") && after.at(3).is("("))
}
