package postgres

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
)

// Load implements engine.Loader. COPY returns no rows, ignores rules, and refuses most views and row security.
func (c *conn) Load(ctx context.Context, load engine.Load) (inserted int64, err error) {
	sequences, err := c.followSequences(ctx, &load)
	if err != nil {
		return 0, err
	}
	counted := &rowCounter{Sink: load.Sink}
	if load.Sink = counted; load.Returning != "" || load.IsRewritten {
		err = c.loadByInsert(ctx, load)
	} else {
		err = c.loadByCopy(ctx, load)
	}
	if err != nil {
		return 0, err
	}
	// No rollback moves a sequence back, so the deferred constraints have their say first.
	if err := c.run(ctx, []step{{sql: "SET CONSTRAINTS ALL IMMEDIATE", sink: counted}}); err != nil {
		return 0, describeRejection(err, load)
	}
	return counted.rows, c.advance(ctx, sequences)
}

// rowCounter adds up the counts of a load's statements, and keeps them from the sink.
type rowCounter struct {
	engine.Sink
	rows int64
}

func (r *rowCounter) Done(affected int64) { r.rows += max(affected, 0) }

func (c *conn) loadByCopy(ctx context.Context, load engine.Load) error {
	input := &copyReader{next: load.Next}
	err := c.copyIn(ctx, "COPY "+load.Target(quoteName)+" FROM STDIN", input, load.Sink)
	if !fault.Is(err, fault.SourceUnreachable) && input.err != nil && !errors.Is(input.err, io.EOF) {
		return input.err
	}
	return describeRejection(err, load)
}

// copyReader gives rows in COPY's text format.
type copyReader struct {
	next         func() ([][]engine.Cell, error)
	text, unread []byte
	err          error
}

// errAborted is what the server hears and logs in place of the cause, which may quote a value.
var errAborted = errors.New("the load was stopped")

func (r *copyReader) Read(into []byte) (int, error) {
	if len(r.unread) == 0 {
		var rows [][]engine.Cell
		if rows, r.err = r.next(); errors.Is(r.err, io.EOF) {
			return 0, io.EOF
		} else if r.err != nil {
			return 0, errAborted
		}
		text := r.text[:0]
		for _, row := range rows {
			for _, value := range row {
				text = append(appendEscaped(text, value), '\t')
			}
			text[len(text)-1] = '\n'
		}
		r.text, r.unread = text, text
	}
	n := copy(into, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// appendEscaped spells a value as both COPY and a string with escapes read it.
func appendEscaped(text []byte, value engine.Cell) []byte {
	switch value.Kind {
	case engine.Null:
		return append(text, `\N`...)
	case engine.Binary:
		return hex.AppendEncode(append(text, `\\x`...), value.Data)
	}
	start := 0
	for i, b := range value.Data {
		if b < ' ' || b == '\\' || b == '\'' {
			text, start = append(append(text, value.Data[start:i]...), '\\', '0'+b>>6, '0'+b>>3&7, '0'+b&7), i+1
		}
	}
	return append(text, value.Data[start:]...)
}

// Constant implements engine.Loader. It has no type, and so is read as its column's, as in a COPY.
func (c *conn) Constant(_ engine.Field, value engine.Cell) string {
	return string(appendConstant(nil, nil, value))
}

func appendConstant(sql []byte, _ *engine.Field, value engine.Cell) []byte {
	if value.Kind == engine.Null {
		return append(sql, "NULL"...)
	}
	return append(appendEscaped(append(sql, "E'"...), value), '\'')
}

func (c *conn) loadByInsert(ctx context.Context, load engine.Load) error {
	head, sql := load.Insert(quoteName)+" OVERRIDING SYSTEM VALUE", []byte(nil)
	return load.InStatements(ctx, math.MaxInt, func(rows [][]engine.Cell) error {
		sql = append(load.AppendValues(append(sql[:0], head...), rows, appendConstant), load.Returning...)
		err := describeRejection(c.run(ctx, append(limits(ctx),
			step{sql: "SAVEPOINT dbhub_load"}, step{sql: string(sql), sink: load.Sink}, step{sql: "RELEASE dbhub_load"},
		)), load)
		r, isRejection := errors.AsType[*engine.Rejection](err)
		if !isRejection {
			return err
		}
		rejected, _ := errors.AsType[*serverRejection](err)
		if at := int(rejected.answer.Position); at > 0 && c.pg.ParameterStatus("client_encoding") == "UTF8" {
			locate(r, load, string([]rune(string(sql))[:at-1]), head)
		}
		// A row may refer to a later one of its statement, and so fail only once that is halved.
		mayMislead := load.RefersToItself && fault.From(err).Violated == fault.ForeignKey
		r.MayRetry = !mayMislead && !isAboutTheStatement(rejected.answer) &&
			c.run(ctx, []step{{sql: "ROLLBACK TO dbhub_load"}}) == nil
		return err
	})
}

// locate puts a row and a column in the place of a position, given the SQL that comes before that.
func locate(r *engine.Rejection, load engine.Load, before, head string) {
	r.Err = fault.Reword(r.Err, func(text phrase.Phrase) phrase.Phrase {
		return text.Requoted(func(quote string) string {
			return regexp.MustCompile(`, at character \d+\)`).ReplaceAllString(quote, ")")
		})
	})
	if values, isInValues := strings.CutPrefix(before, head+" VALUES "); isInValues {
		marks := regexp.MustCompile(`'[^']*'`).ReplaceAllString(values, "") // a constant holds no quote
		r.Row = int64(strings.Count(marks, "("))
		r.Column = load.Columns[min(strings.Count(marks[strings.LastIndex(marks, "(")+1:], ","), len(load.Columns)-1)].Name
	}
}

// isAboutTheStatement holds for the failures that no one row causes, such as a missing right or a deadlock.
func isAboutTheStatement(answer pgproto3.ErrorResponse) bool {
	return slices.Contains([]string{"0A", "40", "42", "53", "55"}, class(answer.Code)) &&
		answer.Routine != "ExecWithCheckOptions"
}

func class(code string) string { return code[:min(len(code), 2)] }

// describeRejection adds what the server has said of the row, and leaves any other failure as it is.
func describeRejection(err error, load engine.Load) error {
	rejected, fromServer := errors.AsType[*serverRejection](err)
	if !fromServer || !fault.Is(err, fault.ExecutionError) {
		return err
	}
	answer := rejected.answer
	r := &engine.Rejection{Err: err, Column: answer.ColumnName, Bare: "SQLSTATE " + answer.Code}
	// These have their values in the detail, unless a trigger has written the message.
	isPlain := class(answer.Code) == "23" || slices.Contains([]string{"22001", "42501", "44000"}, answer.Code)
	if isPlain && (answer.Where == "" || strings.HasPrefix(answer.Where, "COPY ")) {
		r.Bare = fmt.Sprintf("%s (%s)", answer.Message, r.Bare)
	}
	names := make([]string, len(load.Columns))
	for i, field := range load.Columns {
		names[i] = field.Name
	}
	var column string
	r.Row, column = placeInCopy(answer.Where, load.Name, names)
	r.Column = cmp.Or(column, r.Column)
	return r
}

// placeInCopy reads the context of an error, which in English is: COPY orders, line 5, column total: "abc".
func placeInCopy(where, table string, columns []string) (line int64, column string) {
	found := regexp.MustCompile(`(?m)^COPY ` + regexp.QuoteMeta(table) + `\D+(\d+)([^:：\n]*)`).FindStringSubmatch(where)
	if found == nil {
		return 0, ""
	}
	line, _ = strconv.ParseInt(found[1], 10, 64)
	for _, name := range columns {
		if strings.HasSuffix(strings.TrimSpace(found[2]), " "+name) && len(name) > len(column) {
			column = name
		}
	}
	return line, column
}
