package query

import (
	"context"
	"strings"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/preview"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/undo"
)

// check refuses SQL that no server should be sent, and arguments that an undo would have to ignore.
func (request Request) check() error {
	if request.isLoad() {
		return request.checkLoad()
	}
	if request.Undo == "" && request.MayBeDump {
		return statement.CheckDump(request.SQL)
	} else if request.Undo == "" {
		return statement.Check(request.SQL)
	}
	if strings.TrimSpace(request.SQL) != "" || len(request.Params) > 0 || request.Export != "" {
		return fault.New(fault.InvalidInput, "undo takes no sql, params or export. Send it in a call of its own.")
	}
	return nil
}

// undo takes a change back, under the same rules as any other write.
func (r Runner) undo(ctx context.Context, j *job, record *audit.Record) (res result.Result, err error) {
	if record.Kind, record.Statement = audit.Write, "undo"; j.DryRun {
		record.Kind, record.Decision = audit.Read, audit.Allowed
	}
	u := undo.Undo{Masker: j.source.Masker}
	if u.Record, err = j.journal.Open(ctx, j.source.Handle, j.Undo); err != nil {
		return res, err
	}
	record.Statement += " " + u.Record.ID
	if err := u.Check(j.source.Target); err != nil {
		return res, err
	}
	err = r.Sessions.With(ctx, j.caller, j.source, func(s *session.Session) error {
		if s.IsWarm {
			return session.ErrNeedsNew
		}
		s.HasState = true
		show := func(ctx context.Context) (preview.Preview, error) {
			limit := j.source.ReadLimit()
			ctx, cancel := context.WithTimeout(ctx, limit)
			defer cancel()
			shown, err := u.Preview(ctx, s.Conn)
			return shown, s.Failure(ctx, limit, err)
		}
		if j.DryRun {
			res, err = showPreview(ctx, s, show, ifSent(j))
			return err
		}
		if _, err := r.authorize(ctx, j, s, show, phrase.New("an undo is a write"), record); err != nil {
			return err
		}
		w := j.journal.Begin(j.source.Connection, journal.Note{Statement: record.Statement, Undoes: u.Record.ID})
		defer w.Close()
		res, err = takeBack(ctx, j, s, u, w, record)
		return err
	})
	return res, err
}

// takeBack puts an undo that has been let through on record, and then runs it once.
func takeBack(
	ctx context.Context, j *job, s *session.Session, u undo.Undo, w *journal.Writer, record *audit.Record,
) (result.Result, error) {
	if err := reserve(record); err != nil {
		return result.Result{}, err
	}
	limit := j.source.WriteLimit()
	ctx, cancel := s.Limit(ctx, limit, nil)
	defer cancel()
	rows := render.NewCollector(result.Write, j.maxRows, s.Login.Scrub).Within(j.caller.MaxBytes)
	report := u.Run(ctx, s.Conn, w, rows)
	record.Rows, record.Transaction = rows.Rows(), report.Outcome.Overall()
	res, err := rows.Result(), report.Err
	if err != nil {
		res, err = result.Result{}, withOutcome(s.Failure(ctx, limit, err), report)
	}
	res.Outcome = report.Outcome
	return offerUndo(res, err, w.ID(), phrase.Phrase{})
}
