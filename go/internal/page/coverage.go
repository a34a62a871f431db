package page

import (
	"context"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/setup"
	"dsh-dbhub-live/internal/view"
	"dsh-dbhub-live/internal/words"
)

const mostCovered = 5000

// Coverage lists the columns that a form's masks cover, or says why they could not be read.
type Coverage struct {
	// Masks are the form's, after the request's change.
	Masks   setup.MaskFields          `json:"masks"`
	Columns list[setup.CoveredColumn] `json:"columns"`
	// Truncated means that more are covered than are listed.
	Truncated bool             `json:"truncated"`
	Notes     list[words.Text] `json:"notes"`
	Failure   *view.Failure    `json:"failure,omitempty"`
	remembered
}

type coverageRequest struct {
	setup.ConnectionForm
	// Mask and Show name columns to move to those lists first.
	Mask []string `json:"mask"`
	Show []string `json:"show"`
}

func (p page) coverage(ctx context.Context, caller door.Caller, request coverageRequest) (reply Coverage, _ error) {
	form := request.ConnectionForm
	form.Masks.Mask, form.Masks.Show, form.Remember = request.Mask, request.Show, reply.keep
	found, err := p.app.Setup.Coverage(ctx, caller, form)
	if reply.Failure = view.OfError(err); err == nil {
		reply.Masks, reply.Notes = found.Masks, view.Texts(found.Notes)
		reply.Columns = found.Columns[:min(len(found.Columns), mostCovered)]
		reply.Truncated = len(found.Columns) > mostCovered
	}
	return reply, nil
}
