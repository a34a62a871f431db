package result

import "dsh-dbhub-live/internal/phrase"

// Review is a write's preview for a door that draws its rows as tables. Its lines say all the rest.
type Review struct {
	Lines  []phrase.Phrase
	Tables []ChangedRows
}

// ChangedRows are rows of one table as a write found them, and as it left them or would.
type ChangedRows struct {
	Table   string       `json:"table"`
	Columns []string     `json:"columns"`
	Rows    []ChangedRow `json:"rows"`
}

// ChangedRow has a field for each of the columns.
type ChangedRow struct {
	Event  Event          `json:"event"`
	Fields []ChangedField `json:"fields"`
}

// Event is what happened to a row.
type Event string

// The events.
const (
	Inserted Event = "insert"
	Updated  Event = "update"
	Deleted  Event = "delete"
)

// ChangedField has no Before in a row that was inserted, and no After if the row was deleted or the value stayed.
type ChangedField struct {
	Before *Value `json:"before,omitempty"`
	After  *Value `json:"after,omitempty"`
}

// Value is what a column holds, as the native client prints it.
type Value struct {
	// Text is nil for NULL.
	Text *string `json:"text,omitempty"`
	// IsCut means that Text is only its start.
	IsCut bool `json:"isCut,omitempty"`
	// IsExpression means that Text is SQL, since only the write itself can work the value out.
	IsExpression bool `json:"isExpression,omitempty"`
}
