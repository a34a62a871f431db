package hub

import (
	"cmp"
	"context"
	"slices"

	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/fault"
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
	// Export, if set, sends the whole results to files.
	Export export.Format `json:"export"`
}

func (q Query) rowLimit(byDefault int) (int, error) {
	switch {
	case q.MaxRows == nil:
		return byDefault, nil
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
	known   *sources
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
	read := c.read
	if query.Export != "" {
		read = c.export
	}
	text, notARead, err := read(ctx)
	if notARead == "" {
		c.record.Kind, c.record.Decision = kindRead, decisionAllowed
		return text, err
	}
	c.record.Kind = kindWrite
	if query.Export != "" {
		c.record.Decision = decisionRefused
		return "", fault.New(fault.InvalidInput, "only reads can be exported, and %s. Nothing was changed.", notARead)
	}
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
	if format := c.query.Export; format != "" && format != export.CSV && format != export.JSON {
		return fault.New(fault.InvalidInput, "export is unknown. Use csv or json.")
	}
	c.known, c.source, err = c.hub.usable(ctx, c.caller, c.query.Source)
	c.record.Source = cmp.Or(c.source.Handle, c.record.Source)
	if err == nil {
		c.maxRows, err = c.query.rowLimit(c.known.settings.DefaultMaxRows)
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

func heading(connection source.Connection) string {
	return connection.Handle + " " + connection.String()
}
