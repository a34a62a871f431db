package query

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/load"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/policy"
	"dsh-dbhub-live/internal/preview"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/tabular"
)

const (
	// loadLimit is for reading a load's rows, and then for writing them unless the connection has a limit of its own.
	loadLimit = 10 * time.Minute
	// blameLimit is the longest that an error waits for the line of its row.
	blameLimit = 20 * time.Second
)

func (request Request) isLoad() bool { return request.Into+request.File+request.From != "" }

// checkLoad refuses arguments that a load lacks, or would have to ignore.
func (request Request) checkLoad() error {
	hasSQL := strings.TrimSpace(request.SQL) != ""
	isFile := request.File != "" && request.From == "" && !hasSQL && len(request.Params) == 0
	isCopy := request.File == "" && request.From != "" && hasSQL
	switch {
	case strings.TrimSpace(request.Into) == "", request.Undo != "", request.Export != "", !isFile && !isCopy:
		return fault.New(fault.InvalidInput, "a load takes into with file, or into with from and sql, and no undo or "+
			"export. From may name the same source.")
	case isCopy:
		return statement.Check(request.SQL)
	}
	return nil
}

// load puts the rows of a file or a query into a table, under the same rules as any other write.
func (r Runner) load(ctx context.Context, j *job, record *audit.Record) (res result.Result, err error) {
	whyWrite := phrase.New("a load is a write")
	origin := j.From + j.File
	if j.File != "" && j.caller.Origin == door.PageOrigin {
		origin = filepath.Base(j.File) // an upload's folder ends with the call
	}
	record.Statement = display.Shorten("load into "+j.Into+" from "+origin, audit.MaxStatementBytes)
	if record.Kind, record.Decision = audit.Read, audit.Allowed; !j.DryRun {
		record.Kind, record.Decision = audit.Write, audit.Refused
		if err := checkWritable(ctx, j, whyWrite); err != nil {
			return res, err
		}
		// The source is spared a query whose rows nobody could approve.
		if j.From != "" && j.caller.IsUnattended && policy.Write(j.source.Access, j.caller.Mode) != policy.Runs {
			_, err := j.caller.Ask(ctx, door.Question{Kind: door.Approval}, phrase.New("a write to %s", j.source.Handle))
			record.Decision = audit.DecisionOn(err)
			return res, err
		}
		record.Decision = audit.Undecided
	}
	err = r.Sessions.With(ctx, j.caller, j.source, func(s *session.Session) error {
		if s.IsWarm {
			return session.ErrNeedsNew
		}
		s.HasState = true
		l, closeInput, err := r.planLoad(ctx, j, s, record)
		defer closeInput()
		if err != nil {
			return err
		}
		show := func(ctx context.Context) (shown preview.Preview, err error) {
			err = withinLoadLimit(ctx, s, func(ctx context.Context) (err error) {
				shown, err = l.Preview(ctx, s.Conn)
				return err
			})
			shown.Params = j.Params
			return shown, err
		}
		if j.DryRun {
			res, err = showPreview(ctx, s, show, ifSent(j))
			return err
		}
		masked, _ := l.Secrets()
		j.movesSecrets = len(masked) > 0
		agreed, err := r.authorize(ctx, j, s, show, whyWrite, record)
		if err == nil {
			res, err = writeLoad(ctx, j, s, l, record, agreed)
		}
		return err
	})
	return res, err
}

func withinLoadLimit(ctx context.Context, s *session.Session, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, loadLimit)
	defer cancel()
	return s.Failure(ctx, loadLimit, work(ctx))
}

// planLoad finds the table and opens the input.
func (r Runner) planLoad(
	ctx context.Context, j *job, s *session.Session, record *audit.Record,
) (l *load.Load, closeInput func(), err error) {
	var input load.Input
	var file *tabular.File
	if closeInput = func() {}; j.File != "" {
		if file, err = openFile(j); err != nil {
			return nil, closeInput, err
		}
		input, closeInput = load.File{File: file}, file.Close
	}
	target, err := findTarget(ctx, j, s, file)
	if err != nil {
		return nil, closeInput, err
	}
	if target.Progress, target.IsDryRun = j.caller.Progress, j.DryRun; input == nil {
		copied, err := r.readSource(ctx, j, target, record)
		if err != nil {
			return nil, closeInput, err
		}
		input, closeInput = copied, copied.Close
	}
	err = withinLoadLimit(ctx, s, func(ctx context.Context) (err error) {
		l, err = load.New(ctx, target, input)
		return err
	})
	return l, closeInput, err
}

// openFile lets the user name any file, and the model only one of the workspace or the export folder.
func openFile(j *job) (*tabular.File, error) {
	if j.caller.Origin == door.CLIOrigin || j.caller.Origin == door.PageOrigin {
		return tabular.Open(j.File)
	}
	return tabular.OpenWithin(j.File, j.caller.Workspace, j.snapshot.Settings.ExportDir)
}

// findTarget proposes a table for the file, which may be nil, if there is none of that name.
func findTarget(ctx context.Context, j *job, s *session.Session, file *tabular.File) (*load.Target, error) {
	limit := j.source.ReadLimit()
	ctx, cancel := s.Limit(ctx, limit, nil)
	defer cancel()
	descriptor, _ := engine.Describe(j.source.Engine)
	target, err := load.Find(ctx, s.Conn, descriptor, j.source.Masker, j.Into)
	missing, isMissing := errors.AsType[*load.NoTable](err)
	if !isMissing {
		return target, s.Failure(ctx, limit, err)
	}
	err = fault.New(fault.InvalidInput, "there is no table %s, and a load creates none.", display.Visible(missing.SQL))
	err = withNearest(ctx, s, fault.Lacking(fault.Table, `"`+strings.Trim(j.Into, "\"`[]")+`"`, err), j.Into)
	if file == nil {
		return nil, fault.Append(err,
			"Create it first; the source's own DDL is in dbhub_search_objects, with detail_level ddl.")
	}
	if sql, failure := file.CreateTable(ctx, missing.SQL, descriptor); failure == nil {
		err = fault.Append(err, "To make one for this file, check and run:\n%s", j.source.Masker.Text(sql))
	}
	return nil, err
}

// readSource runs a copy's query as a read of its own connection, with its own entry in the audit log.
func (r Runner) readSource(
	ctx context.Context, into *job, target *load.Target, write *audit.Record,
) (copied *load.Copy, err error) {
	record := r.Log.Begin(into.caller, into.From)
	defer func() { record.Finish(err) }()
	j, err := r.prepare(ctx, into.caller, Request{Source: into.From, SQL: into.SQL, Params: into.Params})
	if record.Source = cmp.Or(j.source.Handle, record.Source); err != nil {
		return nil, err
	}
	record.Kind, record.Decision = audit.Read, audit.Allowed
	err = r.Sessions.With(ctx, j.caller, j.source, func(s *session.Session) (err error) {
		if s.IsWarm {
			return session.ErrNeedsNew
		}
		record.Statement = summary(j.SQL, s.Dialect(), s.Login)
		write.Statement = display.Shorten("load into "+into.Into+" from "+j.source.Handle+": "+record.Statement,
			audit.MaxStatementBytes)
		if copied, err = load.NewCopy(target, j.source.Handle, j.SQL, j.source.Masker); err != nil {
			return err
		}
		if record.Rows, err = copyRows(ctx, j, s, copied); err != nil {
			copied.Close()
		}
		return err
	})
	return copied, fault.Reword(err, func(text phrase.Phrase) phrase.Phrase {
		return phrase.New("reading %s: %s", j.source.Name(), text)
	})
}

func copyRows(ctx context.Context, j *job, s *session.Session, copied *load.Copy) (rows int64, err error) {
	script, err := parse(j, s)
	if err != nil {
		return 0, err
	}
	s.HasState = true
	query := script[len(script)-1]
	query.EndsSession = false
	if whyWrite := firstWrite(script); !whyWrite.IsZero() {
		return 0, onlyReads(whyWrite)
	} else if slices.ContainsFunc(script, func(st *statement.Statement) bool { return st.Session == (st == query) }) {
		return 0, load.ErrNotOneQuery
	}
	if _, err := readEach(ctx, j, s, script, loadLimit, copied, func(string) bool { return true }); err != nil {
		if fault.Is(err, fault.ReadOnlyViolation) {
			return 0, onlyReads(notARead(script, len(script)-1, fault.From(err).Text.WithoutFullStop()))
		}
		return 0, err
	}
	j.noteStandIns()
	err = withinLoadLimit(ctx, s, func(ctx context.Context) (err error) {
		rows, err = copied.Finish(ctx, s.Conn, s.Login.Scrub)
		return err
	})
	return rows, err
}

func onlyReads(whyWrite phrase.Phrase) error {
	return fault.New(fault.InvalidInput, "from takes only reads, and %s. Nothing was changed.", whyWrite)
}

// writeLoad runs a load that has been let through, on a session that has not read before.
func writeLoad(
	ctx context.Context, j *job, s *session.Session, l *load.Load, record *audit.Record, agreed terms,
) (res result.Result, err error) {
	if record.Decision == audit.Approved && agreed.fingerprint != l.Fingerprint() {
		return res, fault.New(fault.PreviewStale,
			"the rows' source or their table has changed since it was previewed. Nothing was changed. Load it again.")
	}
	if err = withinLoadLimit(ctx, s, l.Measure); err == nil && s.HasState {
		s.HangUp()
		err = s.LogIn(ctx)
	}
	if err != nil {
		return res, fault.Append(err, "Nothing was changed.")
	}
	j.source.WriteSeconds = cmp.Or(j.source.WriteSeconds, int(loadLimit/time.Second))
	agreed.input, agreed.hooks = l.Kept(ctx, s.Conn), append(agreed.hooks, l.Hook(s.Conn))
	res, err = write(ctx, j, s, []*statement.Statement{l.Statement}, record, agreed)
	ctx, cancel := context.WithTimeout(ctx, blameLimit)
	defer cancel()
	conn := s.Conn
	// A rollback of many rows is not waited for, so finding the row's columns then takes another session.
	if fault.Is(err, fault.ExecutionError) && res.Outcome.Has(result.Abandoned) {
		if s.HangUp(); s.LogIn(ctx) == nil {
			conn = s.Conn
		}
	}
	return res, l.Explain(ctx, conn, err)
}
