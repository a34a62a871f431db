// Package view describes a call for the browser, as data and in both of the page's languages.
//
// DSH stores a view with its conversation, and may send it on with the session log. So it holds no value that the
// model's text lacks, and a change that would mislead the reader of a stored view needs a new version.
package view

import (
	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/words"
)

// Version is that of the views made now. The browser shows a call with any other as plain text.
const Version = 1

// View is what the browser shows for a call.
type View struct {
	Version int      `json:"version"`
	Failure *Failure `json:"failure,omitempty"`
	// Result is what a query returned. Beside a failure, it is what the statements before that returned.
	Result *Result `json:"result,omitempty"`
	// Listing is what a schema search found.
	Listing *Listing `json:"listing,omitempty"`
	// Saved is the connection that the call stored.
	Saved *Source      `json:"saved,omitempty"`
	Notes []words.Text `json:"notes,omitempty"`
}

// Meta returns the view as the shim looks for it in a result's _meta.
func (v View) Meta() map[string]any {
	v.Version = Version
	return map[string]any{"dsh-dbhub-live/view": v}
}

// Failure is a coded error.
type Failure struct {
	Code fault.Code `json:"code"`
	// Layer is where a connection failed, if that is what failed.
	Layer *words.Text `json:"layer,omitempty"`
	Text  words.Text  `json:"text"`
}

// OfError describes an error, and returns nil for none.
func OfError(err error) *Failure {
	if err == nil {
		return nil
	}
	coded := fault.From(err)
	failure := &Failure{Code: coded.Code, Text: words.ForPage(coded.Text)}
	if coded.Layer != "" {
		failure.Layer = new(words.ForPage(coded.Layer))
	}
	return failure
}

// Source names a connection. Label is its target as the model sees it.
type Source struct {
	Handle string `json:"handle"`
	// Name is the one that the user gave it. Views of earlier versions lack it.
	Name   string        `json:"name,omitempty"`
	Label  string        `json:"label"`
	Access source.Access `json:"access"`
}

// OfSource describes a connection.
func OfSource(c source.Connection) Source { return Source{c.Handle, c.Env, c.String(), c.Access} }

// Texts words each phrase for the page.
func Texts(phrases []phrase.Phrase) (texts []words.Text) {
	for _, p := range phrases {
		texts = append(texts, words.ForPage(p))
	}
	return texts
}

// Line words a phrase that holds other people's text, which must not break the line or hide in it.
func Line(p phrase.Phrase) words.Text {
	text := words.ForPage(p)
	return words.Text{En: display.Visible(text.En), Zh: display.Visible(text.Zh)}
}

// Optional is Line for a phrase that may say nothing.
func Optional(p phrase.Phrase) *words.Text {
	if p.IsZero() {
		return nil
	}
	return new(Line(p))
}
