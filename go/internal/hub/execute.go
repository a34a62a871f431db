package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

const (
	defaultRows = 200
	mostRows    = 10_000
)

// Query is a request to run SQL.
type Query struct {
	Source string           `json:"source"`
	SQL    string           `json:"sql"`
	Params statement.Params `json:"params"`
	// MaxRows is nil for the default and 0 for the most.
	MaxRows *int `json:"maxRows"`
}

// rowLimit takes the call's own limit, or else the first of the defaults that is set.
func (q Query) rowLimit(defaults ...int) (int, error) {
	switch {
	case q.MaxRows == nil:
		return min(max(cmp.Or(append(defaults, defaultRows)...), 1), mostRows), nil
	case *q.MaxRows == 0:
		return mostRows, nil
	case *q.MaxRows < 0 || *q.MaxRows > mostRows:
		return 0, fault.New(fault.InvalidInput, "maxRows is out of range. Give 1 to %d, or 0 for the most.", mostRows)
	}
	return *q.MaxRows, nil
}

// call is one Execute in progress.
type call struct {
	hub     *Hub
	caller  Caller
	query   Query
	maxRows int
	record  *record
	source  unlocked
	session *session
	script  []*statement.Statement
}

// Execute runs SQL and returns the result's text. If every statement is a read, each
// runs as one. Otherwise the call is a write, which the access rule must let through.
func (h *Hub) Execute(ctx context.Context, caller Caller, query Query) (text string, err error) {
	c := &call{hub: h, caller: caller, query: query, record: h.record(caller, query.Source)}
	defer func() {
		c.session.close()
		c.record.finish(err)
	}()
	if err := c.prepare(ctx); err != nil {
		return "", err
	}
	text, notARead, err := c.read(ctx)
	if notARead == "" {
		c.record.Kind, c.record.Decision = kindRead, decisionAllowed
		return text, err
	}
	c.record.Kind = kindWrite
	if err := c.authorize(ctx, notARead); err != nil {
		return "", err
	}
	if err := c.record.reserve(); err != nil {
		return "", err
	}
	return c.write(ctx)
}

// prepare checks the request, connects, and parses the SQL as that session will.
func (c *call) prepare(ctx context.Context) (err error) {
	if err := statement.Check(c.query.SQL); err != nil {
		return err
	}
	var known *sources
	known, c.source, err = c.hub.usable(ctx, c.caller, c.query.Source)
	c.record.Source = cmp.Or(c.source.Handle, c.record.Source)
	if err == nil {
		c.maxRows, err = c.query.rowLimit(c.caller.Config.DefaultMaxRows, known.data.Preferences.DefaultMaxRows)
	}
	if err == nil {
		c.session, err = c.hub.open(ctx, c.caller, c.source)
	}
	if err != nil {
		c.record.Statement = statement.Default(c.source.Engine).Summary(c.query.SQL, c.source.login.Scrub, maxSummaryBytes)
		return err
	}
	dialect := c.session.Dialect()
	c.record.Statement = dialect.Summary(c.query.SQL, c.session.login.Scrub, maxSummaryBytes)
	c.script, err = dialect.Parse(c.query.SQL, c.query.Params)
	if slices.ContainsFunc(c.script, func(st *statement.Statement) bool { return st.Control() == statement.Unsupported }) {
		return fault.New(fault.InvalidInput, "a two-phase commit would outlive the call. Use BEGIN and COMMIT, or no transaction control.")
	}
	return err
}

// read runs the script as reads, or else says why it is not one. A read has no
// effect, so nothing is lost if a later statement turns out to write.
func (c *call) read(ctx context.Context) (text, notARead string, err error) {
	limit := c.source.ReadLimit()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for i, st := range c.script {
		if st.Write != "" {
			return "", c.whyNotARead(i, st.Write), nil
		}
	}

	page := render.NewPage(c.maxRows, moreRowsAdvice, c.session.login.Scrub)
	guard := newRoutineGuard(c.session.Conn)
	skipped := 0
	for i, st := range c.script {
		if page.Full() && len(st.Routines) == 0 {
			skipped++
			continue
		}
		err := c.session.failure(ctx, limit, guard.read(ctx, st, page))
		switch {
		case fault.Is(err, fault.ReadOnlyViolation):
			return "", c.whyNotARead(i, fault.From(err).Message), nil
		case fault.Is(err, fault.ExecutionError):
			err = adding(err, "Correct the SQL; dbhub_search_objects shows the real names.")
		case fault.Is(err, fault.SourceUnreachable):
			err = adding(err, "Nothing was changed; try again.")
		}
		if err != nil {
			return "", "", atStatement(err, i, c.script)
		}
	}
	c.record.Rows = page.Rows()
	footer := ""
	if skipped > 0 {
		footer = fmt.Sprintf("(truncated: the result is full, so %s did not run; send them in another call)", display.Count(int64(skipped), "statement"))
	}
	return page.Text(heading(c.source.Connection), footer), "", nil
}

func (c *call) whyNotARead(index int, reason string) string {
	subject := "the statement"
	if len(c.script) > 1 {
		subject = fmt.Sprintf("statement %d", index+1)
	}
	return fmt.Sprintf("%s is not a read: %s", subject, strings.TrimSuffix(reason, "."))
}

func heading(connection source.Connection) string {
	return connection.Handle + " " + connection.String()
}

func moreRowsAdvice(shown int, outOfBytes bool) string {
	if outOfBytes || shown == mostRows {
		return "for the rest, select fewer columns or page with ORDER BY and OFFSET"
	}
	return "for more, raise maxRows or page with ORDER BY and OFFSET"
}
