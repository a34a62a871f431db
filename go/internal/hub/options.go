package hub

import "dsh-dbhub-live/internal/source"

// OptionNotes tell whoever adds a connection what became of its string's options.
func OptionNotes(options source.Options) (notes []string) {
	if options.ReadOnly {
		notes = append(notes, "The connection string asks for read-only, so the connection is read-only.")
	}
	if options.Ignored != "" {
		notes = append(notes, "These options of the connection string have no effect here: "+options.Ignored+".")
	}
	return notes
}

// sameTarget compares only what is stored, so that a string equals the connection that was made from it.
func sameTarget(a, b source.Target) bool {
	a.Options.ReadOnly, a.Options.Ignored = b.Options.ReadOnly, b.Options.Ignored
	return a == b
}
