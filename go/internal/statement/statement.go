// Package statement splits SQL into statements and tells reads from writes,
// without parsing it: whatever is not known to be a read is a write.
package statement

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"dsh-dbhub-live/internal/fault"
)

// MaxBytes is the most SQL that one call may hold.
const MaxBytes = 1 << 20

// Statement is what is sent to the server in one piece. In a dialect with Batches that is a whole batch.
type Statement struct {
	// SQL is the user's text, with its placeholders in the engine's own style.
	SQL string
	// Args are the placeholders' values: nil, bool, string or json.Number, or with ArrayParameters a list.
	Args []any
	// Input is set for a COPY that its rows follow.
	Input *Input
	Verdict
	// EndsSession may be set by the caller, if nothing will use the session after this statement.
	EndsSession bool
	// Schema is where the statement looks for routines, if its script has changed that.
	Schema string

	dialect    *Dialect
	script     string
	start, end int32
	// tokens are all that the user wrote; code is what a server that runs every conditional comment sees.
	tokens, code Tokens

	// keys names, by its Start, the parameter that a token stands for.
	keys   map[int32]string
	params Params

	next *Statement
	// isWatchedLater means that some later statement uses one of the dialect's LooksFarBack.
	isWatchedLater bool
}

// Check refuses text that no server should be sent. It needs no connection.
func Check(sql string) error {
	if len(sql) > MaxBytes {
		return fault.New(fault.InvalidInput, "the SQL is longer than the limit of 1 MiB. Split it over several calls, "+
			"or the user runs its file with: dbhub-live sql SOURCE < FILE")
	}
	return checkText(sql)
}

func checkText(sql string) error {
	switch {
	case strings.HasPrefix(sql, "PGDMP"):
		return fault.New(fault.InvalidInput, "that is an archive of pg_dump, and not SQL. "+
			"Turn it into a script with: pg_restore -f - FILE")
	case strings.HasPrefix(sql, "\x1f\x8b"):
		return fault.New(fault.InvalidInput, "that is a compressed file, and not SQL. Unpack it with: gunzip -c FILE")
	case strings.TrimSpace(sql) == "":
		return fault.New(fault.InvalidInput, "the SQL is empty. Give at least one statement.")
	case !utf8.ValidString(sql) || strings.ContainsRune(sql, 0):
		return fault.New(fault.InvalidInput, "the SQL is not UTF-8 text, or holds a NUL character. "+
			"Save it as UTF-8, and write binary data in hex.")
	}
	return nil
}

// Parse splits a script, classifies each statement and binds the parameters.
func (d *Dialect) Parse(sql string, params Params) ([]*Statement, error) {
	sql = strings.TrimPrefix(sql, "\ufeff")
	all, err := d.lexScript(sql)
	if err != nil {
		return nil, err
	}
	if err := checkSpaces(sql, all); err != nil {
		return nil, err
	}
	var script []*Statement
	for _, span := range d.split(all) {
		st := &Statement{dialect: d, script: sql, tokens: all[span.from:span.to]}
		st.start, st.end = all.At(span.from-1).End, int32(len(sql))
		if span.to < len(all) {
			st.end = all[span.to].Start
		}
		if st.code = st.tokens.reading(everyCondition); len(st.code) > 0 {
			if err := st.attachInput(all.At(span.to + 1)); err != nil {
				return nil, err
			}
			if err := st.checkIsSQL(); err != nil {
				return nil, err
			}
			st.Verdict = underEveryReading(st.tokens, d.classify)
			script = append(script, st)
		}
	}
	if len(script) == 0 {
		return nil, fault.New(fault.InvalidInput,
			"the SQL holds only comments or separators. Give at least one statement.")
	}
	d.link(script)
	if err := checkStableLexing(script); err != nil {
		return nil, err
	}
	return script, d.bind(script, params)
}

// checkSpaces refuses the invisible characters that come with text pasted from a browser or a chat. A server
// would take them for part of a name.
func checkSpaces(sql string, ts Tokens) error {
	isOddSpace := func(r rune) bool { return r > unicode.MaxASCII && unicode.In(r, unicode.Z, unicode.Cf) }
	for _, t := range ts {
		if t.Kind != Word {
			continue
		}
		if at := strings.IndexFunc(t.Text, isOddSpace); at >= 0 {
			odd, _ := utf8.DecodeRuneInString(t.Text[at:])
			return fault.New(fault.InvalidInput, "line %d has the invisible character %U outside quotes. "+
				"Replace it by a space.", lineAt(sql, t.Start), odd)
		}
	}
	return nil
}

// checkStableLexing refuses a script that could turn what we took for a comment,
// and so hid from the user, into code by changing the meaning of a backslash.
func checkStableLexing(script []*Statement) error {
	changed := false
	for i, st := range script {
		backslash := strings.IndexByte(st.text(), '\\')
		if changed && backslash >= 0 && st.hasCommentAfter(st.start+int32(backslash)) {
			return fault.New(fault.InvalidInput, "statement %d has a backslash and then a comment, after a "+
				"statement that may change how strings are read. Remove the comment.", i+1)
		}
		changed = changed || st.ChangesLexing()
	}
	return nil
}

// Code returns the tokens that a server sees if it runs every conditional comment. The caller must not change them.
func (s *Statement) Code() Tokens { return s.code }

// Script returns the whole text that the statement is part of, which a token's Start and End refer to.
func (s *Statement) Script() string { return s.script }

// Dialect returns the dialect that the statement was read in.
func (s *Statement) Dialect() *Dialect { return s.dialect }

// text returns the statement as the user wrote it, with its comments.
func (s *Statement) text() string { return s.script[s.start:s.end] }

func (s *Statement) hasCommentAfter(position int32) bool {
	for i, t := range s.tokens {
		next := s.end
		if i+1 < len(s.tokens) {
			next = s.tokens[i+1].Start
		}
		if t.End > position && strings.TrimSpace(s.script[t.End:next]) != "" {
			return true
		}
	}
	return false
}

// Reduces reports whether the statement seems to limit or aggregate its own rows.
func (s *Statement) Reduces() bool {
	return s.code.Has("limit", "fetch", "group", "count", "sum", "avg", "min", "max", "explain")
}

// ChangesRows reports whether the statement has a count of rows affected.
func (s *Statement) ChangesRows() bool {
	return changes.starts(s.code) || s.code[0].Is("load") || s.Input != nil ||
		s.code[0].Is("with") && s.code.changeInWith() != ""
}
