package view

import (
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/words"
)

// Listing is a list of a database's objects, or of how two databases differ.
type Listing struct {
	// Heading names the source, or is the legend of a comparison.
	Heading words.Text `json:"heading"`
	// Lines read like DDL, and are the same in every language.
	Lines string `json:"lines"`
	// Sentences take their place in a diagnosis.
	Sentences []words.Text `json:"sentences,omitempty"`
	Count     words.Text   `json:"count"`
}

// OfListing describes a listing that has been cut to what the model is shown.
func OfListing(heading phrase.Phrase, lines string, sentences []phrase.Phrase, count phrase.Phrase) *Listing {
	listing := &Listing{Heading: words.ForPage(heading), Count: words.ForPage(count)}
	if sentences == nil {
		listing.Lines = lines
	}
	for _, sentence := range sentences {
		listing.Sentences = append(listing.Sentences, Line(sentence))
	}
	return listing
}
