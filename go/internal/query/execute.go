// Package query runs the caller's SQL: as reads if every statement is one, and otherwise as a write that the
// access policy must let through.
package query

import (
	"cmp"
	"context"
	"slices"
	"time"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/preview"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

// Runner runs queries.
type Runner struct {
	Registry *registry.Registry
	Sessions *session.Pool
	Log      audit.Log
	// PreviewTime, if set, replaces the usual limit.
	PreviewTime time.Duration
}

// Request is SQL to run.
type Request struct {
	Source string           `json:"source"`
	SQL    string           `json:"sql"`
	Params statement.Params `json:"params"`
	// MaxRows is nil for the default and 0 for the most.
	MaxRows *int `json:"maxRows"`
	// Export, if set, sends the whole results to files.
	Export export.Format `json:"export"`
	// Output, if set, takes all the rows of a call of reads as they arrive. Those of a write stay in the result.
	Output *export.Output `json:"-"`
	// MayBeDump lets the SQL be as long as the command line allows.
	MayBeDump bool `json:"-"`
	// DryRun asks what the SQL would do, and runs none of it.
	DryRun bool `json:"dryRun"`
	// Undo, given in place of SQL, is the ID of a change to take back.
	Undo string `json:"undo"`
	// Into is a table to load: with the rows of File, or with those that the SQL reads from the source From.
	Into string `json:"into"`
	File string `json:"file"`
	From string `json:"from"`
}

// job is a request that has been checked, with what it refers to.
type job struct {
	Request
	caller   door.Caller
	source   registry.Unlocked
	snapshot *registry.Snapshot
	journal  journal.Journal
	maxRows  int

	previewTime time.Duration
	// movesSecrets means that the write needs the user's own yes, whatever the policy says.
	movesSecrets bool
}

// Execute runs a request. With an error, it still returns the results that came before the failure.
func (r Runner) Execute(ctx context.Context, caller door.Caller, request Request) (res result.Result, err error) {
	growStack(0)
	record := r.Log.Begin(caller, request.Source)
	defer func() { record.Finish(err) }()
	defer crash.Recover(&err)
	j, err := r.prepare(ctx, caller, request)
	record.Source = cmp.Or(j.source.Handle, record.Source)
	switch {
	case err != nil:
	case request.Undo != "":
		res, err = r.undo(ctx, j, record)
	case request.isLoad():
		res, err = r.load(ctx, j, record)
	default:
		res, err = r.run(ctx, j, record)
	}
	if record.Statement == "" {
		record.Statement = summary(request.SQL, defaultDialect(j.source.Engine), j.source.Login)
	}
	res.Source = j.source.Connection
	return res, err
}

// Reject logs a call that a door did not pass on. The request holds what could be read of its arguments.
func (r Runner) Reject(ctx context.Context, caller door.Caller, operation string, request Request, err error) {
	record := r.Log.Begin(caller, request.Source)
	record.Statement = operation
	defer record.Finish(err)
	if request.Source == "" {
		return
	}
	var named registry.Unlocked
	if _, found, err := r.Registry.Lookup(ctx, caller, request.Source); err == nil {
		record.Source = found.Handle
		named, _ = found.Unlock(ctx)
	}
	record.Statement = cmp.Or(summary(request.SQL, defaultDialect(named.Engine), named.Login), operation)
}

// defaultDialect is for a call that has no session to ask.
func defaultDialect(name source.Engine) *statement.Dialect {
	if descriptor, known := engine.Describe(name); known {
		return descriptor.Dialect()
	}
	return statement.UnknownEngine()
}

// summary is the SQL as the audit log shows it.
func summary(sql string, dialect *statement.Dialect, login source.Login) string {
	if statement.CheckDump(sql) != nil {
		return ""
	}
	return dialect.Summary(sql, login.Scrub, audit.MaxStatementBytes)
}

// prepare checks the request and finds its source.
func (r Runner) prepare(ctx context.Context, caller door.Caller, request Request) (j *job, err error) {
	j = &job{Request: request, caller: caller, journal: journal.Journal{Store: r.Registry.Store}}
	j.previewTime = cmp.Or(r.PreviewTime, preview.TimeLimit)
	if err := request.check(); err != nil {
		return j, err
	}
	if request.Export != "" && !request.Export.IsKnown() {
		return j, fault.New(fault.InvalidInput, "export is unknown. Use csv, json or xlsx.")
	}
	if j.snapshot, j.source, err = r.Registry.Usable(ctx, caller, request.Source); err != nil {
		return j, err
	}
	switch asked := request.MaxRows; {
	case asked == nil:
		j.maxRows = j.snapshot.Settings.DefaultMaxRows
	case *asked < 0 || *asked > result.MaxRows:
		err = fault.New(fault.InvalidInput, "maxRows is out of range. Give 1 to %d, or 0 for the most.", result.MaxRows)
	default:
		j.maxRows = cmp.Or(*asked, result.MaxRows)
	}
	return j, err
}

// run tries the script as reads, unless its text shows a write. A write always gets a session of its own.
func (r Runner) run(ctx context.Context, j *job, record *audit.Record) (res result.Result, err error) {
	var whyWrite phrase.Phrase
	err = r.Sessions.With(ctx, j.caller, j.source, func(s *session.Session) error {
		record.Statement = summary(j.SQL, s.Dialect(), s.Login)
		script, err := parse(j, s)
		if err != nil {
			return err
		}
		if j.DryRun {
			res, err = dryRun(ctx, j, s, script, record)
			return err
		}
		if whyWrite.IsZero() {
			whyWrite = firstWrite(script)
		}
		if whyWrite.IsZero() {
			if res, whyWrite, err = read(ctx, j, s, script, record); !whyWrite.IsZero() {
				return session.ErrNeedsNew // the write must not find what the reads have set
			}
			record.Kind, record.Decision = audit.Read, audit.Allowed
			j.noteStandIns()
			return err
		}
		if s.IsWarm {
			return session.ErrNeedsNew
		}
		record.Kind = audit.Write
		if err := j.checkWrite(script); err != nil {
			return err
		}
		agreed, err := r.authorize(ctx, j, s, previewScript(j, s, script), whyWrite, record)
		if err != nil {
			return err
		}
		res, err = write(ctx, j, s, script, record, agreed)
		return err
	})
	return res, err
}

// parse reads the SQL as the session will, and refuses what could not do in one call what it is meant to.
func parse(j *job, s *session.Session) ([]*statement.Statement, error) {
	script, err := s.Dialect().Parse(j.SQL, j.Params)
	if err != nil && fault.From(err).IsMistake {
		return nil, fault.Append(err, "Send SQL; dbhub_search_objects lists and describes tables.")
	} else if err != nil {
		return nil, err
	}
	s.HasState = slices.ContainsFunc(script, (*statement.Statement).LeavesState)
	isTwoPhase := func(st *statement.Statement) bool { return st.Control() == statement.Unsupported }
	if slices.ContainsFunc(script, isTwoPhase) {
		return nil, fault.New(fault.InvalidInput,
			"a two-phase commit would outlive the call. Use BEGIN and COMMIT, or no transaction control.")
	}
	if err := statement.CheckEarlierCalls(script); err != nil {
		return nil, err
	}
	script[len(script)-1].EndsSession = true
	j.countInput(script)
	// On a read-only connection, that a statement would be refused anyway matters more.
	if statement.OnlySetsUp(script) && (j.source.Access != source.ReadOnly || firstWrite(script).IsZero()) {
		return nil, fault.New(fault.InvalidInput, "each call is a new session, and all that this SQL does would end "+
			"with it, so it was not run. Send it in one call with the statements that it is for. "+
			"An earlier call's work is already committed or rolled back.")
	}
	return script, nil
}

// checkWrite refuses a write that is at fault by its text alone, before anybody is shown it.
func (j *job) checkWrite(script []*statement.Statement) error {
	return cmp.Or(j.refuseStandIns(), statement.CheckRollbacks(script))
}

// firstWrite says why the script is not all reads, if its text shows that.
func firstWrite(script []*statement.Statement) phrase.Phrase {
	if i := slices.IndexFunc(script, func(st *statement.Statement) bool { return !st.IsRead() }); i >= 0 {
		return notARead(script, i, script[i].Write)
	}
	return phrase.Phrase{}
}

func notARead(script []*statement.Statement, index int, reason phrase.Phrase) phrase.Phrase {
	if len(script) == 1 {
		return phrase.New("the statement is not a read: %s", reason)
	}
	return phrase.New("statement %d is not a read: %s", index+1, reason)
}
