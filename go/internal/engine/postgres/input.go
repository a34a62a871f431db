package postgres

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
)

// execOrCopy runs one of the caller's statements, with what a dump's statements need.
func (c *conn) execOrCopy(ctx context.Context, st *statement.Statement, sink engine.Sink) error {
	switch {
	case st.Input != nil:
		return atInputLine(c.copyIn(ctx, st.SQLOf(st.Code()), st.Input.Open(), sink), st)
	case c.lacksLiftedLimit(st):
		sink.Notice(engine.Notice{Code: "settingSkipped", Text: phrase.New(
			"SET transaction_timeout = 0 was skipped, since this server has no such limit to turn off")})
		sink.Done(-1)
		return nil
	}
	return c.execLimited(ctx, st, step{sql: st.SQL, args: st.Args, sink: sink})
}

// lacksLiftedLimit recognises the line that pg_dump 17 and later writes for any server, and that an earlier one
// refuses. Psql reports that and goes on, whereas here it would fail the whole dump.
func (c *conn) lacksLiftedLimit(st *statement.Statement) bool {
	code := st.Code()
	if len(code) != 4 || !code[0].Is("set") || !code[1].Is("transaction_timeout") || code[3].Text != "0" {
		return false
	}
	major, _, _ := strings.Cut(c.pg.ParameterStatus("server_version"), ".")
	version, err := strconv.Atoi(major)
	return err == nil && version < 17
}

// atInputLine names the script's line in the rejection of one of a COPY's rows.
func atInputLine(err error, st *statement.Statement) error {
	rejected, isRejection := errors.AsType[*serverRejection](err)
	if !isRejection || !fault.Is(err, fault.ExecutionError) {
		return err
	}
	table := st.Code().At(st.Code().Index("(", "from") - 1)
	row, column := placeInCopy(rejected.answer.Where, table.Text, st.Names())
	return fault.Reword(err, func(text phrase.Phrase) phrase.Phrase {
		switch {
		case row == 0: // a foreign key is checked after the last row, and its message gives the value
			return phrase.New("the COPY on line %d: %s", st.Input.Line(0), text)
		case column == "":
			return phrase.New("line %d of the script: %s", st.Input.Line(row), text)
		}
		return phrase.New("line %d of the script, column %s: %s", st.Input.Line(row), column, text)
	})
}
