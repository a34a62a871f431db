package mysql

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
)

// Load implements engine.Loader. It sends INSERTs of many rows, since LOAD DATA LOCAL is off on most servers, and turns
// the errors of a row into warnings.
func (c *conn) Load(ctx context.Context, load engine.Load) (inserted int64, err error) {
	if err := c.loadStrictly(ctx); err != nil {
		return 0, err
	}
	most := math.MaxInt
	// The server does not say how far a statement got, and a view may stand for a table without transactions.
	if load.IsFinal || load.IsRewritten {
		most = 1
	}
	head, sql := load.Insert(quote), []byte(nil)
	err = load.InStatements(ctx, most, func(rows [][]engine.Cell) error {
		sql = load.AppendValues(append(sql[:0], head...), rows, appendConstant)
		return c.keepingInstants(ctx, load.Columns, rows, func() error {
			affected, err := c.insert(ctx, string(sql), load)
			inserted += affected
			return err
		})
	})
	return inserted, err
}

// loadStrictly has the server refuse a value that it would otherwise change, and keep an id of 0 and an empty string.
func (c *conn) loadStrictly(ctx context.Context) error {
	modes := slices.DeleteFunc(strings.Split(c.sqlMode, ","), func(mode string) bool {
		return slices.Contains([]string{"", "NO_BACKSLASH_ESCAPES", "EMPTY_STRING_IS_NULL", "ORACLE"}, mode)
	})
	modes = append(modes, "STRICT_ALL_TABLES", "NO_AUTO_VALUE_ON_ZERO")
	defer c.abandonOnCancel(ctx).Finish()
	c.sqlMode = strings.Join(modes, ",")
	return c.exec("SET SESSION sql_mode = " + constant(c.sqlMode) + ", sql_notes = 1")
}

func (c *conn) insert(ctx context.Context, sql string, load engine.Load) (affected int64, _ error) {
	defer c.killOnCancel(ctx).Finish()
	o, err := c.query(request{sql: sql, sink: load.Sink})
	if err == nil && o.warnings > 0 {
		err = c.rejectWarning()
	} else if answer, fromServer := errors.AsType[*serverRejection](err); fromServer &&
		fault.Is(err, fault.ExecutionError) {
		r := rejectRows(err, int(answer.number), answer.message)
		r.MayRetry = engine.IsRefusal(refusal(err)) && !slices.Contains(deniedErrors, answer.number)
		err = r
	}
	return int64(o.affected), c.explainWait(err)
}

// deniedErrors are about the account or the server, and so about no one row.
var deniedErrors = []uint16{1044, 1142, 1143, 1153, 1290}

// rejectWarning fails a statement whose warnings tell of a changed value, as even a strict mode allows some.
func (c *conn) rejectWarning() error {
	warnings, err := c.rows("SHOW WARNINGS")
	for _, warning := range warnings {
		// These say that a statement is unsafe to replicate, or uses something deprecated.
		if number, _ := strconv.Atoi(warning[1]); !slices.Contains([]int{1592, 1287, 1681}, number) {
			message := fmt.Sprintf("%s (warning %d)", warning[2], number)
			r := rejectRows(engine.Rejected(fault.ExecutionError, message), number, warning[2])
			if place := regexp.MustCompile(` at row (\d+)$`).FindStringSubmatch(warning[2]); place != nil {
				r.Row, _ = strconv.ParseInt(place[1], 10, 64)
			}
			return r
		}
	}
	return err
}

func rejectRows(err error, number int, message string) *engine.Rejection {
	r := &engine.Rejection{Bare: fmt.Sprintf("error %d", number)}
	// The server counts the rows of its statement, which is only one of many.
	place := regexp.MustCompile(` at row \d+`)
	r.Err = fault.Reword(err, func(text phrase.Phrase) phrase.Phrase {
		return text.Requoted(func(quote string) string { return place.ReplaceAllString(quote, "") })
	})
	switch number {
	case 1048, 1142, 1143, 1153, 1213, 1264, 1265, 1364, 1406, 1452, 3819, 4025:
	case 1062, 1292, 1366, 1586: // the value is the first thing in quotes, and a name the last
		parts := regexp.MustCompile(`(?s)^([^']*)'.*' (for (?:key|column) \S+)(?: at row \d+)?$`).FindStringSubmatch(message)
		if message = ""; parts != nil {
			message = parts[1] + parts[2]
		}
	default:
		message = ""
	}
	if message != "" {
		r.Bare = fmt.Sprintf("%s (%s)", place.ReplaceAllString(message, ""), r.Bare)
	}
	return r
}

// Constant implements engine.Loader.
func (c *conn) Constant(field engine.Field, value engine.Cell) string {
	if value.Kind == engine.Text && !c.Dialect().BackslashEscapes && slices.Contains(value.Data, '\\') {
		return constant(string(value.Data))
	}
	return string(appendConstant(nil, &field, value))
}

func appendConstant(sql []byte, field *engine.Field, value engine.Cell) []byte {
	switch value.Kind {
	case engine.Null:
		return append(sql, "NULL"...)
	case engine.Number:
		return append(sql, value.Data...)
	case engine.Binary:
		return append(hex.AppendEncode(append(sql, "X'"...), value.Data), '\'')
	}
	if seconds := secondsOf(field, value); seconds != "" {
		return append(append(append(sql, "FROM_UNIXTIME("...), seconds...), ')')
	}
	sql = append(sql, '\'')
	start := 0
	for i, b := range value.Data {
		if b == '\'' || b == '\\' {
			sql, start = append(sql, value.Data[start:i+1]...), i // which doubles it
		}
	}
	return append(append(sql, value.Data[start:]...), '\'')
}

// secondsOf returns the instant that a value with an offset gives a TIMESTAMP, or else nothing. MySQL 5.7 and MariaDB
// read no offsets. An instant out of range is left for the server to refuse, since FROM_UNIXTIME would make it NULL.
func secondsOf(field *engine.Field, value engine.Cell) string {
	if !strings.HasPrefix(field.Type, "timestamp") || !hasOffset(value) {
		return ""
	}
	at, err := time.Parse(time.DateTime+"-07:00", string(value.Data))
	if err != nil || at.Unix() < 1 || at.Unix() > math.MaxInt32 {
		return ""
	}
	return fmt.Sprintf("%d.%06d", at.Unix(), at.Nanosecond()/1000)
}

func hasOffset(value engine.Cell) bool {
	return len(value.Data) > len(time.DateTime) && bytes.ContainsAny(value.Data[len(time.DateTime):], "+-")
}

// keepingInstants runs a statement in UTC if one of its instants lies in an hour that the session's zone repeats.
func (c *conn) keepingInstants(
	ctx context.Context, columns []engine.Field, rows [][]engine.Cell, run func() error,
) error {
	instants, hasLocalTimes := engine.Batch{}, false
	for i := range columns {
		if familyOf(columns[i]) != instant {
			continue
		}
		instants.Columns = columns[i : i+1]
		for _, row := range rows {
			if seconds := secondsOf(&columns[i], row[i]); seconds != "" {
				instants.Values = append(instants.Values, []engine.Cell{{Data: []byte(seconds)}})
			} else if row[i].Kind != engine.Null && !bytes.HasPrefix(row[i].Data, []byte("0000")) {
				hasLocalTimes = true
			}
		}
	}
	zone, err := c.zoneThatRepeats(ctx, instants)
	switch {
	case err != nil:
		return err
	case zone == "":
		return run()
	case hasLocalTimes:
		return fault.New(fault.InvalidInput, "some times name their offset and some do not, and one lies in an hour "+
			"that the server's time zone repeats. Give all of them an offset.")
	}
	return c.inUTC(ctx, zone, run)
}
