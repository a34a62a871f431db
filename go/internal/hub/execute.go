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
	dialect *statement.Dialect
	script  []*statement.Statement
	// notARead is why the call is a write, once that is known.
	notARead string
}

// Execute runs SQL and returns the result's text. If every statement is a read, each
// runs as one. Otherwise the call is a write, which the access rule must let through.
func (h *Hub) Execute(ctx context.Context, caller Caller, query Query) (text string, err error) {
	c := &call{hub: h, caller: caller, query: query, record: h.record(caller, query.Source)}
	defer func() {
		c.summarize()
		c.record.finish(err)
	}()
	if err := c.prepare(ctx); err != nil {
		return "", err
	}
	err = h.withSession(ctx, caller, c.source, func(s *session) (err error) {
		c.session = s
		text, err = c.run(ctx)
		return err
	})
	return text, err
}

func (c *call) run(ctx context.Context) (string, error) {
	if err := c.parse(); err != nil {
		return "", err
	}
	c.notARead = cmp.Or(c.notARead, c.textualWrite())
	// On a read-only connection, that a statement would be refused anyway matters more.
	if statement.OnlySetsUp(c.script) && (c.notARead == "" || c.source.Access != source.ReadOnly) {
		return "", fault.New(fault.InvalidInput, "each call is a new session, and all that this SQL does would end with it, so it was not run. "+
			"Send it in one call with the statements that it is for. An earlier call's work is already committed or rolled back.")
	}
	if c.notARead == "" {
		read := c.read
		if c.query.Export != "" {
			read = c.export
		}
		text, notARead, err := read(ctx)
		if c.notARead = notARead; notARead != "" {
			return "", errNeedsFreshSession // the write must not find what the reads have set
		}
		c.record.Kind, c.record.Decision = kindRead, decisionAllowed
		return text, err
	}
	if c.session.warm {
		return "", errNeedsFreshSession
	}
	c.record.Kind = kindWrite
	if c.query.Export != "" {
		c.record.Decision = decisionRefused
		return "", fault.New(fault.InvalidInput, "only reads can be exported, and %s. Nothing was changed.", c.notARead)
	}
	if err := c.authorize(ctx, c.notARead); err != nil {
		return "", err
	}
	c.summarize()
	if err := c.record.reserve(); err != nil {
		return "", err
	}
	c.session.hasState = true
	return c.write(ctx)
}

// prepare checks the request and finds its source.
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
	return err
}

// parse reads the SQL as the session will.
func (c *call) parse() (err error) {
	c.dialect = c.session.Dialect()
	c.script, err = c.dialect.Parse(c.query.SQL, c.query.Params)
	if err != nil && fault.From(err).IsMistake {
		return adding(err, c.caller.told("Send SQL; dbhub_search_objects lists and describes tables.", "Send SQL."))
	}
	c.session.hasState = slices.ContainsFunc(c.script, (*statement.Statement).LeavesState)
	if slices.ContainsFunc(c.script, func(st *statement.Statement) bool { return st.Control() == statement.Unsupported }) {
		return fault.New(fault.InvalidInput, "a two-phase commit would outlive the call. Use BEGIN and COMMIT, or no transaction control.")
	}
	return cmp.Or(err, statement.CheckEarlierCalls(c.script))
}

// summarize puts the SQL in the audit entry, read as the session reads it if there was one.
func (c *call) summarize() {
	dialect, login := statement.Default(c.source.Engine), c.source.login
	if c.session != nil {
		dialect, login = c.dialect, c.session.login
	}
	if c.record.Statement == "" && statement.Check(c.query.SQL) == nil {
		c.record.Statement = dialect.Summary(c.query.SQL, login.Scrub, maxSummaryBytes)
	}
}

func heading(connection source.Connection) string {
	return connection.Handle + " " + connection.String()
}
