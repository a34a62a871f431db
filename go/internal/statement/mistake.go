package statement

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"dsh-dbhub-live/internal/fault"
)

// checkIsSQL refuses what no server would run, so that the user is not asked to approve a typo as a write.
func (s *Statement) checkIsSQL() error {
	first := cmp.Or(s.code.head().at(0), s.code[0])
	backslash := slices.IndexFunc(s.code, func(t token) bool { return t.is(`\`) })
	switch d := s.dialect; {
	case strings.HasPrefix(s.script[first.start:s.end], `\`) || first.is("."):
		return s.clientCommand(first)
	case backslash >= 0:
		return s.clientCommand(s.code[backslash])
	case d.takesClientFile.starts(s.code) || first.is("copy") && s.code.after("from").at(0).is("stdin"):
		return fault.New(fault.InvalidInput, "the statement on line %d reads from the client, which sends no file. Use INSERT.", s.lineOf(first))
	case d.verbs == nil, first.kind == doubt, slices.ContainsFunc(s.tokens, func(t token) bool { return t.condition != 0 }):
		return nil
	case first.kind != word:
		return mistake("the statement on line %d does not start with a keyword.", s.lineOf(first))
	case d.verbs.has(first.text):
		return nil
	}
	nearest := slices.MinFunc(s.dialect.verbs, func(a, b string) int {
		return levenshtein.ComputeDistance(a, first.text) - levenshtein.ComputeDistance(b, first.text)
	})
	if levenshtein.ComputeDistance(nearest, first.text) <= len(nearest)/3 {
		return mistake("no statement starts with %.40q (line %d). Did you mean %s?", first.text, s.lineOf(first), strings.ToUpper(nearest))
	}
	return mistake("no statement of this database starts with %.40q (line %d).", first.text, s.lineOf(first))
}

func (s *Statement) clientCommand(first token) error {
	command := strings.Fields(s.script[first.start:s.end])[0]
	return mistake("%.20s on line %d is a command of the native client, and not SQL.", command, s.lineOf(first))
}

func (s *Statement) lineOf(t token) int { return 1 + strings.Count(s.script[:t.start], "\n") }

func mistake(format string, args ...any) error {
	return fault.Mistake(fault.New(fault.InvalidInput, format, args...))
}
