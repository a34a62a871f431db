package engine

import (
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

// Descriptor is all that differs by engine. Each engine's folder has one, and package engine/all lists them.
// Packages that open no session ask source.Engine.Traits for the first part.
type Descriptor struct {
	source.Traits
	Open Open
	// Dialect returns how the engine reads SQL under its default settings, for when there is no session to ask.
	Dialect  func() *statement.Dialect
	Quoting  Quoting
	Sampling Sampling
	Browsing Browsing
	Types    Types

	// CatalogFoldsCase means that a catalog query takes two names that differ only in case for one.
	CatalogFoldsCase bool
	// BrokenViewFailsColumns means that one view that cannot be read fails the catalog's columns query for all tables.
	// The query then leaves out the tables in :unreadable.
	BrokenViewFailsColumns bool
}

// Quoting is how an engine quotes a name, and when it must.
type Quoting struct {
	Open, Close string
	// FoldsCase means that a name without quotes is read in lower case.
	FoldsCase bool
	// Reserved holds the words that are no names unless quoted, in any version that we know, with white space between.
	Reserved string
}

var descriptors = map[source.Engine]Descriptor{}

// Register makes an engine known. Call it only from an init function, since the list has no lock.
func Register(d Descriptor) {
	descriptors[d.Engine] = d
	source.Register(d.Traits)
}

// Describe returns an engine's descriptor. A store that a later version wrote may name one that is not known.
func Describe(name source.Engine) (d Descriptor, known bool) {
	d, known = descriptors[name]
	return d, known
}
