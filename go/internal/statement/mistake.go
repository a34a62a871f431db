package statement

import (
	"cmp"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/nearest"
	"dsh-dbhub-live/internal/phrase"
)

const (
	loadsLocalFile = Sequences("load data local, load data * local, load xml local, load xml * local")
	// othersLoads are the ways to load a file that is on the server, for an engine that lacks them.
	othersLoads = Sequences("load data, load xml, bulk insert, copy")
)

var loadWithInto = phrase.New("To load a file, pass into and file, without sql.")

// checkIsSQL refuses what no server would run, so that the user is not asked to approve a typo as a write.
func (s *Statement) checkIsSQL() error {
	first := cmp.Or(s.code.Head().At(0), s.code[0])
	line, backslash := func() int { return lineAt(s.script, first.Start) }, s.code.Index(`\`)
	switch d := s.dialect; {
	case strings.HasPrefix(s.script[first.Start:s.end], `\`) || first.Is("."):
		return s.clientCommand(first)
	case backslash >= 0:
		return s.clientCommand(s.code[backslash])
	case loadsLocalFile.starts(s.code), s.code.copiesFromClient() && s.Input == nil:
		return errTakesFile(line())
	case d.Verbs == "", first.Kind == Ambiguous, s.tokens.HasConditionalComment():
		return nil
	case first.Kind != Word:
		return mistake("the statement on line %d does not start with a keyword.", line())
	case d.Verbs.has(first.Text):
		return nil
	case othersLoads.starts(s.code):
		return fault.New(fault.InvalidInput, "the statement on line %d is another database's. %s", line(), loadWithInto)
	}
	// Only edits count here: a word that merely holds a verb, as "settings" does, is no typo of it.
	edits := func(verb string) int { return nearest.Between(first.Text, verb).Edits }
	verb := nearest.Rank(strings.Fields(string(s.dialect.Verbs)), 1, func(verb string) (nearest.Distance, bool) {
		return nearest.Distance{Edits: edits(verb)}, true
	})[0]
	if edits(verb) <= len(verb)/3 {
		return mistake("no statement starts with %.40q (line %d). Did you mean %s?",
			first.Text, line(), strings.ToUpper(verb))
	}
	return mistake("no statement of this database starts with %.40q (line %d).", first.Text, line())
}

func (s *Statement) clientCommand(first Token) error {
	line, _, _ := strings.Cut(s.script[first.Start:s.end], "\n")
	command, number := strings.Fields(line)[0], lineAt(s.script, first.Start)
	var instead phrase.Phrase
	switch name := LowerASCII(command); {
	case name == `\copy` && s.code.After("to") != nil:
		instead = phrase.New("To write rows to a file, send the query with export.")
	case name == `\copy`, name == ".import":
		instead = loadWithInto
	case name == `\connect`, name == `\c`:
		instead = phrase.New("A call stays in its connection's database, so make a dump without --create.")
	}
	if !instead.IsZero() {
		return fault.New(fault.InvalidInput, "%.20s on line %d is a command of the native client, and not SQL. %s",
			command, number, instead)
	}
	return mistake("%.20s on line %d is a command of the native client, and not SQL.", command, number)
}

func errTakesFile(line int) error {
	return fault.New(fault.InvalidInput, "the statement on line %d reads from the client, which sends no file. %s",
		line, loadWithInto)
}

func mistake(format string, args ...any) error {
	return fault.Mistake(fault.New(fault.InvalidInput, format, args...))
}
