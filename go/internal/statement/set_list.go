package statement

import (
	"slices"
	"strings"
)

// This file judges the SET of a dialect with AssignmentLists, such as SET NAMES utf8, @a = 1, @@session.b = 2.

func (d *Dialect) setList(ts tokens) Verdict {
	if rest := withoutScope(ts[1:]); rest.at(0).is("transaction") {
		return transactionModes(rest)
	}
	verdict := d.query(ts).and(d.calls(ts))
	for _, assignment := range ts[1:].list() {
		verdict = verdict.and(d.assignment(withoutScope(assignment)))
	}
	return verdict
}

// setStatement judges SET STATEMENT … FOR, whose settings last for one query.
func (d *Dialect) setStatement(ts tokens) Verdict {
	query := ts.after("for")
	settings := ts[2:max(len(ts)-len(query)-1, 2)]
	verdict := d.innerQuery(query).and(d.calls(settings))
	for _, assignment := range settings.list() {
		verdict = verdict.and(d.assignment(assignment))
	}
	return verdict
}

func withoutScope(ts tokens) tokens {
	if ts.at(0).is("session", "local") {
		return ts[1:]
	}
	return ts
}

func (d *Dialect) assignment(ts tokens) Verdict {
	switch target := ts.at(0); {
	case target.isUserVariable():
		return Verdict{}
	case target.is("global", "persist", "persist_only"), isGlobal(target):
		return write("it changes a setting of the whole server")
	case target.is("names", "charset"):
		return d.setting("names", tokens{ts.at(1)})
	case target.is("character", "char"):
		return d.setting("names", tokens{ts.at(2)})
	case ts.at(1).is("="):
		return d.setting(settingName(target), ts[2:])
	case ts.at(1).is(":"):
		return d.setting(settingName(target), ts.from(3))
	}
	return write("it is a SET of a form that is not known to be harmless")
}

// settingName drops the marks of a session's variable, as in @@session.time_zone.
func settingName(t token) string {
	name := strings.TrimPrefix(LowerASCII(t.text), "@@")
	return strings.TrimPrefix(strings.TrimPrefix(name, "session."), "local.")
}

func isGlobal(t token) bool {
	return t.kind == variable && Names("@@global* @@persist*").has(LowerASCII(t.text))
}

func (s *Statement) setsGlobal() bool {
	return s.code[0].is("set") && (s.code.outermost().has("global", "persist", "persist_only") ||
		slices.ContainsFunc(s.code[1:].list(), func(assignment tokens) bool { return isGlobal(assignment.at(0)) }))
}

// TurnsAutocommitOff reports whether the script takes it upon itself to commit what follows.
func (s *Statement) TurnsAutocommitOff() bool {
	return s.code[0].is("set") && slices.ContainsFunc(s.code[1:].list(), func(assignment tokens) bool {
		assignment = withoutScope(assignment)
		return settingName(assignment.at(0)) == "autocommit" &&
			Names("0 off false").has(assignment.at(len(assignment)-1).bare())
	})
}

// underEveryMode judges a statement as the server might read it once the script has changed how quotes or characters
// are read. A reading in which a quote is never closed is one that the server rejects.
func (s *Statement) underEveryMode(singleByte bool) (verdict Verdict) {
	for mode := range 1 << 3 {
		d := *s.dialect
		d.BackslashEscapes, d.DoubleQuotedStrings, d.Brackets = mode&1 != 0, mode&2 != 0, mode&4 != 0
		d.SingleByte = d.SingleByte || singleByte
		if ts, err := d.lex(s.text()); err == nil {
			verdict = verdict.and(underEveryReading(ts, d.classify))
		}
	}
	return verdict
}
