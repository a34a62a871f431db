package page

import (
	"context"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/query"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/view"
	"dsh-dbhub-live/internal/words"
)

const changesPerPage = 100

type changesRequest struct {
	Source string `json:"source"`
	// Pages is how many hundreds to list. The least is 1.
	Pages int `json:"pages"`
}

// Changes are a connection's latest recorded writes, the newest first.
type Changes struct {
	Changes list[query.Change] `json:"changes"`
	HasMore bool               `json:"hasMore"`
}

func (p page) changes(ctx context.Context, caller door.Caller, request changesRequest) (Changes, error) {
	limit := max(request.Pages, 1) * changesPerPage
	all, err := p.app.Queries.Changes(ctx, caller, request.Source, limit+1)
	if err != nil {
		return Changes{}, err
	}
	return Changes{all[:min(len(all), limit)], len(all) > limit}, nil
}

type changedRowsRequest struct {
	Source string `json:"source"`
	ID     string `json:"id"`
	Offset int    `json:"offset"`
	// Reveal shows the true values of masked columns.
	Reveal bool `json:"reveal"`
}

// RowsOfChange is one page of a change's rows. Total counts those of all pages.
type RowsOfChange struct {
	Tables  list[result.ChangedRows] `json:"tables"`
	Offset  int                      `json:"offset"`
	PerPage int                      `json:"perPage"`
	Total   int                      `json:"total"`
	// Omitted says what else the write did, of which no rows are kept.
	Omitted list[words.Text] `json:"omitted"`
}

func (p page) changedRows(ctx context.Context, caller door.Caller, request changedRowsRequest) (RowsOfChange, error) {
	caller, err := p.revealing(ctx, caller, request.Source, request.Reveal)
	if err != nil {
		return RowsOfChange{}, err
	}
	rows, err := p.app.Queries.RowsOfChange(ctx, caller, request.Source, request.ID, request.Offset)
	return RowsOfChange{rows.Tables, request.Offset, query.ChangedRowsPerPage, rows.Total, view.Texts(rows.Omitted)}, err
}

type undoRequest struct {
	Source string `json:"source"`
	ID     string `json:"id"`
}

func (r undoRequest) asQuery(isDryRun bool) query.Request {
	return query.Request{Source: r.Source, Undo: r.ID, DryRun: isDryRun}
}

// UndoPreview is what an undo would do, and where.
type UndoPreview struct {
	Source view.Source `json:"source"`
	Review view.Review `json:"review"`
}

func (p page) previewUndo(ctx context.Context, caller door.Caller, request undoRequest) (UndoPreview, error) {
	res, err := p.app.Queries.Execute(ctx, caller, request.asQuery(true))
	return UndoPreview{view.OfSource(res.Source), view.OfReview(res.Review)}, err
}

// undo asks nothing, since the user has agreed to what previewUndo showed. That still holds: an undo restores the rows
// of its record and no others, and fails if one of them has changed.
func (p page) undo(ctx context.Context, caller door.Caller, request undoRequest) (*view.Result, error) {
	res, err := p.app.Queries.Execute(ctx, answering(caller, "write", nil), request.asQuery(false))
	return view.OfResult(res), err
}
