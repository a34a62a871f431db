package statement

import (
	"slices"
	"strings"

	"dsh-dbhub-live/internal/fault"
)

// This file holds what can be told of a statement only beside the others of its script.

// anySchema stands for a search path that only the server knows. A call is then judged in every schema.
const anySchema = "*"

// link lets each statement know those that follow it, and judges those that depend on an earlier one.
func (d *Dialect) link(script []*Statement) {
	isWatched := false
	for i, st := range slices.Backward(script[1:]) {
		isWatched = isWatched || d.looksFarBack.mentioned(st.code)
		script[i].next, script[i].watchedFromAfar = st, isWatched
	}

	prepared := map[string]Verdict{}
	changedMode, singleByte, schema := false, false, ""
	for _, st := range script {
		switch st.Schema = schema; {
		case st.code[0].is("use"):
			schema = st.code.at(1).text
		case d.overloading && (st.SetsSession() != "" || st.SetsLocal()):
			schema = anySchema
		}
		if changedMode && st.IsRead() {
			st.Verdict = st.and(st.underEveryMode(singleByte))
		}
		if d.mysqlWords && st.IsSetting() && st.ChangesLexing() {
			changedMode = true
			singleByte = singleByte || slices.ContainsFunc(st.code, func(t token) bool { return t.bare() == "latin1" })
		}
		if earlier, isOurs := prepared[st.prepared]; isOurs {
			st.Verdict = st.and(earlier)
		} else if st.prepared != "" {
			st.Verdict = write("it names a prepared statement that this call did not prepare")
		}
		if st.code[0].is("prepare") {
			prepared[st.code.at(1).text] = st.Verdict
		}
	}
}

// ChangesLexing reports whether the statement may change how the server reads those that follow.
func (s *Statement) ChangesLexing() bool {
	text := lowerASCII(s.script[s.start:s.end])
	return slices.ContainsFunc(s.dialect.lexerSettings, func(setting string) bool { return strings.Contains(text, setting) })
}

// IsLast reports whether no statement follows in the script.
func (s *Statement) IsLast() bool { return s.next == nil }

// IsWatched reports whether a later statement may look at the traces of this one, such as its ROW_COUNT() or its
// warnings. Nothing of ours may then run in between, and it must run to its end.
func (s *Statement) IsWatched() bool {
	if s.next == nil || s.dialect.looksBack == nil {
		return false
	}
	if s.watchedFromAfar || s.dialect.looksBack.mentioned(s.next.code) {
		return true
	}
	// A routine can look too, but these leave it nothing to see.
	if s.Session || s.IsSetting() || s.Control() == CommitsImplicitly || s.Control().IsTransactionControl() {
		return false
	}
	return s.next.code[0].is("call", "execute") || len(s.dialect.calls(s.next.code).Routines) > 0
}

// CheckEarlierCalls refuses a statement that asks for what only an earlier call's session knew.
// The server would answer 0 or NULL, and a write would store that.
func CheckEarlierCalls(script []*Statement) error {
	inserted, changed := false, false
	variables := map[string]bool{}
	for i, st := range script {
		d, code := st.dialect, st.code
		if d.runLater.starts(code) {
			changed = true
			continue
		}
		// A block holds statements of its own.
		isBlock, inserts := d.batches || code.has(";"), code.has("insert", "replace", "load", "call", "execute", "exec", "merge")
		inserted = inserted || isBlock && inserts || d.setsInsertID(code)
		if i == 0 && d.batches && st.ReadsEarlierRowCount() {
			return fromEarlierCall("@@ROWCOUNT", "statement", "Send both statements in one call.")
		}
		for at, t := range code {
			switch name := settingName(t); {
			case !strings.HasPrefix(t.text, "@@") && !(t.isName() && code.at(at+1).is("(") && code.at(at+2).is(")")):
			case d.insertIDs.has(name) && !inserted:
				return fromEarlierCall(strings.ToUpper(name), "insert", "Use the id that the insert's reply gave, or send both statements in one call.")
			case d.lastCounts.has(name) && i == 0 && !isBlock:
				return fromEarlierCall(strings.ToUpper(name), "statement", "Send both statements in one call.")
			}
		}
		if unset := st.unsetVariable(variables); unset != "" && !changed {
			return fromEarlierCall(unset, "SET", "Set it in this call, or use params.")
		}
		inserted = inserted || inserts
		changed = changed || !st.IsRead() || len(st.Routines) > 0
	}
	return nil
}

func fromEarlierCall(name, earlier, nextStep string) error {
	return fault.New(fault.InvalidInput, "%.64s has no earlier %s in this call to refer to, and each call is a new session. %s", name, earlier, nextStep)
}

// setsInsertID recognises MySQL's LAST_INSERT_ID(value) and SET last_insert_id.
func (d *Dialect) setsInsertID(ts tokens) bool {
	for i, t := range ts {
		if t.kind != literal && d.insertIDs.has(settingName(t)) && (ts[0].is("set") && ts.at(i+1).is("=") || ts.at(i+1).is("(") && !ts.at(i+2).is(")")) {
			return true
		}
	}
	return false
}

// unsetVariable returns a MySQL user variable that a change reads and nothing has named before, and adds its own to seen.
func (s *Statement) unsetVariable(seen map[string]bool) (unset string) {
	if !s.dialect.mysqlWords {
		return ""
	}
	for i, t := range s.code {
		if t.isUserVariable() && (!changes.starts(s.code) || s.code.at(i+1).is(":")) {
			seen[lowerASCII(t.text)] = true
		}
	}
	for _, t := range s.code {
		if t.isUserVariable() && !seen[lowerASCII(t.text)] {
			return t.text
		}
	}
	return ""
}

// ShowsWarnings reports whether the statement is a SHOW WARNINGS, whose own warnings are its rows.
func (s *Statement) ShowsWarnings() bool {
	return s.code.at(0).is("show") && s.dialect.looksBack.starts(s.code)
}
