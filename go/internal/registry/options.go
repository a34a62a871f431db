package registry

import (
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

// OptionNotes tell whoever adds a connection what became of its string's options.
func OptionNotes(options source.Options) (notes []phrase.Phrase) {
	if options.ReadOnly {
		notes = append(notes, phrase.New("The connection string asks for read-only, so the connection is read-only."))
	}
	if ignored := options.Ignored.Phrase(); !ignored.IsZero() {
		notes = append(notes, phrase.New("These options of the connection string have no effect here: %s.", ignored))
	}
	return notes
}

// SameTarget compares only what is stored, so that a string equals the connection that was made from it.
func SameTarget(a, b source.Target) bool {
	a.Options.ReadOnly, a.Options.Ignored = b.Options.ReadOnly, b.Options.Ignored
	return a == b
}
