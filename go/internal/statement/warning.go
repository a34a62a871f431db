package statement

import (
	"strings"

	"dsh-dbhub-live/internal/phrase"
)

// Warning says what the user should notice before approving, if anything.
func (s *Statement) Warning() phrase.Phrase {
	// A server may skip a conditional comment, and with it a WHERE.
	if warning := s.dialect.warning(s.code); !warning.IsZero() {
		return warning
	}
	return s.dialect.warning(s.tokens.reading(0))
}

func (d *Dialect) warning(ts tokens) phrase.Phrase {
	switch head := ts.head(); {
	case head.at(0).is("do") && d.AnonymousBlocks:
		return d.dangerInText(head.firstString())
	case head.at(0).is("alter") && head.outermost().has("drop"),
		head.at(2).is("replace") && head.at(3).is("table", "database", "schema"):
		return phrase.New("drops part of the schema")
	case head.at(0).is("alter") && emptiesPartition.anywhere(head):
		return phrase.New("removes every row of a partition or a table")
	case head.at(0).is("alter") && head.at(1).is("ignore"):
		return phrase.New("ALTER IGNORE deletes the rows that do not fit")
	case d.RunLater.starts(head):
		return phrase.Phrase{}
	}
	return d.danger(ts)
}

const emptiesPartition = Sequences(`truncate partition, truncate subpartition, exchange partition, switch partition
	switch to, discard tablespace, discard partition`)

func (d *Dialect) dangerInText(sql string) phrase.Phrase {
	code, _ := d.lex(sql)
	return d.danger(code.reading(0))
}

// danger finds a DROP, a TRUNCATE, or a change of every row, wherever it starts.
func (d *Dialect) danger(ts tokens) phrase.Phrase {
	// unfiltered holds, for each open parenthesis, the verb of a change that has no WHERE yet.
	unfiltered := []string{""}
	for i := 0; i <= len(ts); i++ {
		t, verb := ts.at(i), &unfiltered[len(unfiltered)-1]
		isClause := ts.at(i-1).is("key", "do", "on", "as") || ts.at(i-1).is("for") && !ts[0].is("set") ||
			ts.at(i-2).is("matched") || ts.at(i+1).is("set", "statistics")
		startsChange := t.is("update", "delete") && !isClause
		switch {
		case *verb != "" && (startsChange || t.kind == none || t.is(";", ")", "select", "insert")):
			return phrase.New("%s without WHERE affects every row", strings.ToUpper(*verb))
		case t.is("drop") && !ts.at(i-1).is("commit"):
			return phrase.New("DROP removes the object and its data")
		case t.is("truncate") && !ts.at(i+1).is("("):
			return phrase.New("TRUNCATE removes every row")
		case startsChange:
			*verb = t.text
		case t.is("where"):
			if *verb != "" && len(unfiltered) < maxNesting && ts[i+1:].condition().passesEveryRow(0) {
				return phrase.New("%s has a WHERE that lets every row through", strings.ToUpper(*verb))
			}
			*verb = ""
		case t.is("on") && ts[0].is("merge") && len(unfiltered) == 1 && ts.changesMatched(i+1):
			return phrase.New("MERGE has an ON that matches every row")
		case t.kind == literal && ts.runsString(i):
			if danger := d.dangerInText(t.value()); !danger.IsZero() {
				return danger
			}
		case t.is("("):
			unfiltered = append(unfiltered, "")
		case t.is(")") && len(unfiltered) > 1:
			unfiltered = unfiltered[:len(unfiltered)-1]
		}
	}
	return phrase.Phrase{}
}

// changesMatched reports whether the condition of a MERGE, which starts at i, has every row updated or deleted.
func (ts tokens) changesMatched(i int) bool {
	return ts[i:].condition().passesEveryRow(0) && whenMatched.anywhere(ts[i:])
}

const whenMatched = Sequences("when matched then update, when matched then delete")

// runsString reports whether the string at i is given to the server as SQL.
func (ts tokens) runsString(i int) bool {
	if ts.at(i - 1).is("n") {
		i--
	}
	if ts.at(i - 1).is("(") {
		i--
	}
	before := ts.at(i - 1)
	return before.is("execute", "exec", "immediate") || before.text == "sp_executesql" ||
		before.is("from") && ts.at(i-3).is("prepare")
}
