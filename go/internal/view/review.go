package view

import (
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/words"
)

// Review is what a write would do. It may hold more than the model is told, so it is no part of a stored view.
type Review struct {
	Lines  []words.Text         `json:"lines,omitempty"`
	Tables []result.ChangedRows `json:"tables,omitempty"`
}

// OfReview describes a write's preview.
func OfReview(r result.Review) Review { return Review{Texts(r.Lines), r.Tables} }
