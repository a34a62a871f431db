package statement

import (
	"slices"
	"strings"

	"dsh-dbhub-live/internal/fault"
)

// This file reads what pg_dump writes for psql and not for the server: the rows after a COPY, and \restrict.

const (
	// MaxDumpBytes is the longest script that the command line takes. It is held in memory, so that what runs is what
	// was shown.
	MaxDumpBytes = 1 << 30
	// maxCodeBytes is how much of that may be statements, which take many times their size to read and to judge.
	maxCodeBytes = 16 << 20

	endOfInput = `\.`
)

// ErrDumpTooLong refuses a script of more than MaxDumpBytes.
var ErrDumpTooLong = fault.New(fault.InvalidInput,
	"the script is longer than the limit of 1 GiB. Nothing was changed. "+
		"Dump it in parts, as with pg_dump --table, or restore it with the database's own client.")

// CheckDump is Check for the command line, where the SQL may be a dump.
func CheckDump(sql string) error {
	if len(sql) > MaxDumpBytes {
		return ErrDumpTooLong
	}
	return checkText(sql)
}

// lexScript is lex for a caller's whole script, which alone may hold more than SQL.
func (d *Dialect) lexScript(sql string) (Tokens, error) {
	l := lexer{Dialect: d, sql: sql, tokens: make(Tokens, 0, min(len(sql), MaxBytes)/8+4)}
	for inputBytes := 0; l.pos < len(sql) && l.err == nil; {
		l.start = l.pos
		if !d.PsqlScripts || !l.restriction() {
			l.next()
		}
		if d.PsqlScripts && sql[l.start] == ';' && l.lastStatement().copiesFromClient() {
			inputBytes += l.input()
		}
		if l.pos-inputBytes > maxCodeBytes {
			return nil, fault.New(fault.InvalidInput, "the script has more than the limit of 16 MiB of statements. "+
				"Run it in parts, or write the rows as CSV and load them with dbhub-live import.")
		}
	}
	return l.finish()
}

// endsStatement reports whether a token can be the last before a statement.
func (t Token) endsStatement() bool { return t.Kind == NoToken || t.Kind == boundary || t.Is(";") }

// restriction takes a line that only tells psql to obey no other backslash command. We never do.
func (l *lexer) restriction() bool {
	if l.sql[l.pos] != '\\' || !l.tokens.At(len(l.tokens)-1).endsStatement() {
		return false
	}
	line, _, _ := strings.Cut(l.sql[l.pos:], "\n")
	words := strings.Fields(line)
	if len(words) != 2 || words[0] != `\restrict` && words[0] != `\unrestrict` || l.wordLength(words[1]) < len(words[1]) {
		return false
	}
	l.emit(boundary, len(line))
	return true
}

// lastStatement returns the tokens of the statement that the last token ends.
func (l *lexer) lastStatement() Tokens {
	end := len(l.tokens) - 1
	start := end
	for !l.tokens.At(start - 1).endsStatement() {
		start--
	}
	return l.tokens[start:end]
}

func (ts Tokens) copiesFromClient() bool {
	return ts.At(0).Is("copy") && ts.After("from").At(0).Is("stdin")
}

// input takes the lines that follow a COPY, up to the one that ends them, and returns their size.
func (l *lexer) input() int {
	rest, data, _ := strings.Cut(l.sql[l.pos:], "\n")
	if strings.TrimSpace(data) == "" {
		return 0 // checkIsSQL says what to use instead
	}
	if rest = strings.TrimSpace(rest); rest != "" && !strings.HasPrefix(rest, "--") {
		l.err = errTakesFile(l.line())
		return 0
	}
	size := 0
	for line := range strings.Lines(data) {
		if strings.TrimRight(line, "\r\n") == endOfInput {
			l.pos = len(l.sql) - len(data)
			t := l.emit(boundary, size+len(endOfInput))
			t.Text, t.isInput = data[:size], true
			return size
		}
		size += len(line)
	}
	l.err = fault.New(fault.InvalidInput, `the rows of the COPY on line %d never end with a line of \. alone. `+
		"If the script is a dump, it has been cut short. %s", l.line(), loadWithInto)
	return 0
}

// attachInput gives a COPY the rows that the token holds, if it does.
func (s *Statement) attachInput(t Token) error {
	if !t.isInput || !s.code.copiesFromClient() {
		return nil
	}
	// A COPY is sent in a way that lets a server run several statements, and only a backslash can make it disagree
	// with us on where a string ends.
	if code := s.SQLOf(s.code); strings.Contains(code, ";") && strings.Contains(code, `\`) {
		return fault.New(fault.InvalidInput, "the COPY on line %d has both a semicolon and a backslash in its text. "+
			"Choose another delimiter.", lineAt(s.script, s.code[0].Start))
	}
	s.Input = &Input{before: s.script[:t.Start], data: t.Text, IsPlain: len(s.code.After("from")) == 1}
	return nil
}

// withoutRows returns the tokens that the audit log may show, and their text. If there may be rows that were not told
// from SQL, as when a dump is sent to another engine, it stops before them and says so.
func (ts Tokens) withoutRows(sql string) (shown Tokens, text string, isCut bool) {
	start := 0
	for i, t := range ts {
		if t.endsStatement() || t.Text == `\` {
			start = i + 1
		}
		lacksInput := t.Is("stdin") && ts.At(i-1).Is("from") && ts.At(start).Is("copy") &&
			!ts.At(i+ts[i:].Index(";")+1).isInput
		if lacksInput || t.Kind == Literal && strings.Contains(t.Text, " FROM stdin;") {
			ts, isCut = ts[:i], true
			break
		}
	}
	if !slices.ContainsFunc(ts, Token.isForPsql) {
		return ts, sql, isCut
	}
	var kept strings.Builder
	for _, t := range ts {
		if !t.isForPsql() {
			shown = append(shown, t)
			kept.WriteString(sql[t.Start:t.End] + " ")
		}
	}
	return shown, kept.String(), isCut
}

func (t Token) isForPsql() bool {
	return t.isInput || t.Kind == boundary && strings.Contains(t.Text, "restrict ")
}
