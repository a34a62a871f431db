package query

import (
	"context"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/preview"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/undo"
)

// ChangedRowsPerPage is the most rows that RowsOfChange gives at once.
const ChangedRowsPerPage = 50

// RowsOfChange is a page of the rows that a change touched.
type RowsOfChange struct {
	Tables []result.ChangedRows
	// Total counts the rows of all pages.
	Total int
	// Omitted says what else the call did, of which no rows are kept.
	Omitted []phrase.Phrase
}

// RowsOfChange reads a change's rows from an offset on. They are masked as a query's would be.
func (r Runner) RowsOfChange(
	ctx context.Context, caller door.Caller, name, id string, offset int,
) (page RowsOfChange, err error) {
	record := r.Log.Begin(caller, name)
	record.Kind, record.Statement = audit.Read, "rows of change"
	defer func() { record.Finish(err) }()
	defer crash.Recover(&err)
	if offset < 0 {
		return page, fault.New(fault.InvalidInput, "the offset is out of range. Give 0 or more.")
	}
	_, src, err := r.Registry.Usable(ctx, caller, name)
	if err != nil {
		return page, err
	}
	record.Source, record.Decision = src.Handle, audit.Allowed
	u := undo.Undo{Masker: src.Masker}
	if u.Record, err = (journal.Journal{Store: r.Registry.Store}).Open(ctx, src.Handle, id); err != nil {
		return page, err
	}
	record.Statement += " " + u.Record.ID
	// The kept values are sent to the server to be spelled, and another database must not get them.
	if !u.Record.WasMadeOn(src.Target) {
		return page, u.Check(src.Target)
	}
	var effects []*preview.Effect
	err = r.Sessions.With(ctx, caller, src, func(s *session.Session) (err error) {
		ctx, cancel := s.Limit(ctx, src.ReadLimit(), nil)
		defer cancel()
		effects, page.Total, err = u.Rows(ctx, s.Conn, offset, ChangedRowsPerPage)
		return s.Failure(ctx, src.ReadLimit(), err)
	})
	for _, effect := range effects {
		page.Tables = append(page.Tables, changedRows(effect))
		record.Rows += int64(len(effect.Sample))
	}
	page.Omitted = u.Record.Omitted
	return page, err
}
