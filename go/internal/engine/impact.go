package engine

import (
	"context"

	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
)

// Assessor is a Conn that knows what its schema changes do to other sessions.
//
// It also has the catalog query dependents, of what goes with the object that :kind, :schema and :name give, or with
// its :column. The kind is a DDL's Object; or constraint, with its table and its name as the :column; or function, with
// its parameters there; or owned, with a role. If other databases can hold some, dependents_elsewhere lists those.
// Each row has:
//
//	fate:   self for the object, if it exists; dropped; cascaded if only with CASCADE, without which the statement
//	        fails; restricts if it makes the statement fail, or checked if only while foreign keys are checked; or
//	        broken if it stays and may no longer work
//	kind:   such as table, view or foreign key
//	name:   to show
//	source: what follows FROM to count a table's own rows
//	rows and bytes, as estimates; and is_secured if a count might not see every row
type Assessor interface {
	// Assess makes reads only if the statement changes the schema, and goes by the text if they fail.
	Assess(ctx context.Context, st *statement.Statement) Assessment
}

// Assessment is what an engine makes of a statement.
type Assessment struct {
	// Changes are the schema changes that it holds.
	Changes []statement.DDL
	Impacts []Impact
	Kills   []Kill
	// Inner are the schema changes in a block of code, each of which is assessed by itself.
	Inner []*statement.Statement
	// FillsNewColumns means that a new column that is NOT NULL needs no default.
	FillsNewColumns bool
	// NullsCollide means that a unique key takes two NULLs for the same value.
	NullsCollide bool
}

// Impact is what one part of a schema change does to a table.
type Impact struct {
	Table statement.ObjectName
	// Referenced is the parent of a new foreign key, if that cannot be written to meanwhile.
	Referenced statement.ObjectName
	// Cause names the part by its keywords.
	Cause  string
	Blocks Blocking
	Work   Work
	// IsUncertain means that it may also do less.
	IsUncertain bool
	// Safer is another way to the same end. SaferIfPartitioned, if set, replaces it for such a table.
	Safer, SaferIfPartitioned phrase.Phrase
}

// Blocking is what other sessions cannot do to a table meanwhile.
type Blocking uint8

// The degrees of blocking.
const (
	BlocksNothing Blocking = iota
	BlocksWrites
	BlocksAll
)

// Work is what makes a schema change take long.
type Work uint8

// The kinds of work.
const (
	NoWork Work = iota
	Scans
	BuildsIndex
	Rewrites
)

// Kill is the end of other sessions, or of their statements. If no field says which, that cannot be told beforehand.
type Kill struct {
	// OnlyStatement means that the sessions stay.
	OnlyStatement bool
	// ID is one session's, Query is SQL for Statement.Derive that returns ids, and Account means all of its sessions.
	ID, Query, Account string
}

// SaferNewColumn is the way around a change of type that blocks.
var SaferNewColumn = phrase.New("add a new column, fill it in batches, and then switch to it")
