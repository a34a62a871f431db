package query

import (
	"context"
	"errors"
	"syscall"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/statement"
)

// ErrReaderLeft ends a call whose output is no longer read, as when head has had its lines.
var ErrReaderLeft = fault.Append(fault.ErrCancelled, "The output is incomplete.")

// streamAll is exportAll for the caller's own output. Its result holds only notices.
func streamAll(
	ctx context.Context, j *job, s *session.Session, script []*statement.Statement, record *audit.Record,
) (none result.Result, ran int, err error) {
	stream := export.NewStream(*j.Output, j.source.Handle)
	stream.Progress = j.caller.Progress
	notices := render.NewCollector(result.Streamed, 0, s.Login.Scrub).Within(j.caller.MaxBytes)
	ran, err = readEach(ctx, j, s, script, exportLimit, streamSink{stream, notices}, func(sql string) bool {
		stream.SQL = sql
		return stream.Err() == nil
	})
	record.Rows = stream.Rows()
	if fault.Is(err, fault.ReadOnlyViolation) && stream.HasOutput() { // as a write, it would print those rows again
		err = fault.New(fault.InvalidInput,
			"it turned out to be a write after rows had been printed. Nothing was changed. Run it on its own.")
	}
	if err != nil && stream.HasOutput() {
		return none, ran, fault.Append(err, "The output is incomplete.")
	} else if err != nil {
		return none, ran, err
	}
	inexact, err := stream.Finish()
	if errors.Is(err, syscall.EPIPE) {
		return none, len(script), ErrReaderLeft
	} else if err != nil {
		return none, len(script), fault.New(fault.ExportFailed, "%v. The output is incomplete.", err)
	}
	for _, notice := range inexact {
		notices.Notice(notice)
	}
	return notices.Result(), ran, nil
}

// streamSink keeps the notices out of the rows.
type streamSink struct {
	*export.Stream
	notices engine.Sink
}

func (s streamSink) Notice(notice engine.Notice) { s.notices.Notice(notice) }
