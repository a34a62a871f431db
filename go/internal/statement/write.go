package statement

import (
	"slices"
	"strings"
)

// Control is how a statement bears on the call's transaction.
type Control uint8

// The kinds of control.
const (
	// Transactional statements can neither end a transaction nor outlive its rollback.
	Transactional Control = iota
	// Begin opens the script's own transaction.
	Begin
	// Commit commits it.
	Commit
	// Rollback rolls it back.
	Rollback
	// Alone cannot run inside a transaction.
	Alone
	// SelfManaged opens and ends transactions inside itself.
	SelfManaged
	// MayCommit runs code that could end the transaction.
	MayCommit
	// Solitary runs code that can commit only if no transaction is open, so it is Alone if it needs to be and nothing else runs.
	Solitary
	// CommitsImplicitly commits itself and all that came before, as MySQL's DDL does.
	CommitsImplicitly
	// Unsupported starts a two-phase commit, which would outlive the call.
	Unsupported
)

// controlRule gives the control of the statements that start with one of its
// phrases and, if it has any, contain one of the others. The first rule that fits counts.
type controlRule struct {
	control          Control
	starts, contains phrases
}

func rule(control Control, starts, contains string) controlRule {
	return controlRule{control, phrasesOf(starts), phrasesOf(contains)}
}

// Control returns how the statement bears on the call's transaction.
func (s *Statement) Control() Control {
	if s.Write == "" {
		return Transactional
	}
	for _, r := range s.dialect.controls {
		if (len(r.starts) == 0 || r.starts.starts(s.code.head())) && (len(r.contains) == 0 || r.contains.anywhere(s.code)) {
			return r.control
		}
	}
	return Transactional
}

// Chains reports whether a COMMIT or ROLLBACK opens the next transaction.
func (s *Statement) Chains() bool { return s.code.has("chain") && !s.code.has("no") }

// IsBare reports whether a BEGIN has no options.
func (s *Statement) IsBare() bool {
	return len(s.code) == 1 || len(s.code) == 2 && s.code[1].is("transaction", "work")
}

// IsLasting reports whether the statement may have an effect that no rollback undoes.
func (s *Statement) IsLasting() bool {
	if s.dialect.runLater.starts(s.code) {
		return false
	}
	setsGlobal := s.IsSetting() && slices.ContainsFunc(s.code, func(t token) bool {
		return t.kind == variable && (strings.HasPrefix(lowerASCII(t.text), "@@global") || strings.HasPrefix(lowerASCII(t.text), "@@persist"))
	})
	return setsGlobal || !s.ChangesRows() && s.dialect.lasting.anywhere(s.code) || s.dialect.calls(s.code).Write != ""
}

// Estimable reports whether the statement is a change that can be planned without
// running any of it. Planners evaluate routines, and MySQL's evaluates subqueries.
func (s *Statement) Estimable() bool {
	calls := s.dialect.calls(s.code)
	return changes.starts(s.code) && calls.Write == "" && len(calls.Routines) == 0 &&
		!slices.ContainsFunc(s.tokens, func(t token) bool { return t.kind == doubt || t.condition != 0 }) &&
		(!s.dialect.plansRunSubqueries || !s.code.has("select", "table") && !s.code[0].is("insert", "replace"))
}

// Explained returns the statement behind a prefix such as EXPLAIN.
func (s *Statement) Explained(prefix string) *Statement {
	explained := *s
	explained.SQL = prefix + " " + s.SQL
	explained.Verdict = s.dialect.calls(s.code)
	explained.PlansWrite = true
	return &explained
}

// Undo returns the statements that take back a script's session settings before its
// last commit. Behind a transaction pooler they would otherwise pass to the next client.
func Undo(script []*Statement) []string {
	var undo []string
	for _, st := range script {
		for _, setting := range st.sessionSettings() {
			undo = append(undo, "RESET "+setting)
		}
	}
	if undo == nil {
		return nil
	}
	// Deferred triggers must still see the settings.
	return slices.Insert(undo, 0, "SET CONSTRAINTS ALL IMMEDIATE")
}

var spelledSettings = map[string]string{
	"time": "timezone", "schema": "search_path", "names": "client_encoding", "xml": "xmloption",
	"authorization":   "session_authorization",
	"characteristics": "default_transaction_read_only default_transaction_isolation default_transaction_deferrable",
}

func (s *Statement) sessionSettings() []string {
	ts := s.code
	if !s.dialect.pooledSessions || !ts[0].is("set") || ts.at(1).is("local", "transaction", "constraints") {
		return nil
	}
	if ts = ts[1:]; ts.at(0).is("session") {
		ts = ts[1:]
	}
	last := 0
	for ts.at(last+1).is(".") && ts.at(last+2).isName() {
		last += 2
	}
	switch first := ts.at(0); {
	case !first.isName():
		return nil
	case last == 0 && spelledSettings[first.text] != "":
		return strings.Fields(spelledSettings[first.text])
	}
	return []string{s.script[ts[0].start:ts[last].end]}
}
