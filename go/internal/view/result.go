package view

import (
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/words"
)

// Result is what a query returned.
type Result struct {
	Source Source      `json:"source"`
	Kind   result.Kind `json:"kind"`
	Sets   []Rowset    `json:"sets,omitempty"`
	// Notices are those that came after the last set, and then what there was no room for.
	Notices []Notice `json:"notices,omitempty"`
	// Outcome says what became of the statements of a write.
	Outcome *words.Text `json:"outcome,omitempty"`
	// Undo is the ID by which a write can be taken back.
	Undo  string `json:"undo,omitempty"`
	Files []File `json:"files,omitempty"`
	// Preview holds the lines of a dry run.
	Preview []words.Text `json:"preview,omitempty"`
}

// Rowset is one result set, or the end of a statement that has none.
type Rowset struct {
	Notices []Notice `json:"notices,omitempty"`
	Table   *Table   `json:"table,omitempty"`
	// Cuts say why rows, or the ends of cells, are missing.
	Cuts     []Notice `json:"cuts,omitempty"`
	Affected *int64   `json:"affected,omitempty"`
	InsertID string   `json:"insertId,omitempty"`
	// Fate says what became of its statement, unless that was simply committed.
	Fate *words.Text `json:"fate,omitempty"`
	// IsRolledBack means that none of the rows that it changed stayed so.
	IsRolledBack bool `json:"isRolledBack,omitempty"`
}

// Table holds each value as the native client prints it, or nil for NULL.
type Table struct {
	Columns []Column    `json:"columns"`
	Rows    [][]*string `json:"rows"`
	// Formulas are the places of the cells that a spreadsheet could run. They are counted from 0, through the
	// columns' names and then through each row.
	Formulas []int  `json:"formulas,omitempty"`
	Chart    *Chart `json:"chart,omitempty"`
}

// Column has the engine's own name for its type.
type Column struct {
	Name   string       `json:"name"`
	Type   string       `json:"type,omitempty"`
	Origin ColumnOrigin `json:"origin,omitzero"`
}

// ColumnOrigin is the column of a table that a result's column shows as it is.
type ColumnOrigin struct {
	Schema string `json:"schema"`
	Table  string `json:"table"`
	Column string `json:"column"`
}

// Notice is a remark, with a code that never changes.
type Notice struct {
	Code string     `json:"code"`
	Text words.Text `json:"text"`
}

// File is one that an export wrote.
type File struct {
	Path string `json:"path"`
	Rows int64  `json:"rows"`
}

// OfResult describes a result that has been cut to what the model is shown.
func OfResult(r result.Result) *Result {
	v := &Result{Source: OfSource(r.Source), Kind: r.Kind, Notices: append(notices(r.Notices), omissions(r)...)}
	v.Preview, v.Undo = Texts(r.Preview), r.Undo
	for _, set := range r.Sets {
		shown := Rowset{Notices: notices(set.Notices), Table: table(set), Cuts: cuts(set, r.Kind), InsertID: set.InsertID}
		if set.Affected >= 0 {
			shown.Affected = &set.Affected
		}
		if set.Fate != "" && set.Fate != result.Committed {
			shown.Fate = new(words.ForPage(set.Fate))
			shown.IsRolledBack = result.Outcome{set.Fate}.Has(result.RolledBack, result.Abandoned, result.EffectsKept)
		}
		v.Sets = append(v.Sets, shown)
	}
	if len(r.Outcome) > 0 {
		v.Outcome = new(words.ForPage(r.Outcome))
	}
	if !r.NotUndone.IsZero() {
		v.Notices = append(v.Notices, Notice{"notUndone", words.ForPage(r.NotUndone)})
	}
	for _, file := range r.Files {
		v.Files = append(v.Files, File{file.Path, file.Rows})
	}
	return v
}

func table(set result.Set) *Table {
	if set.Columns == nil || set.Cut == result.NoRoomForColumns {
		return nil
	}
	t, place := &Table{Columns: []Column{}, Rows: make([][]*string, len(set.Rows)), Chart: chartOf(set)}, 0
	check := func(text *string) *string {
		if text != nil && export.RunsAsFormula(engine.Cell{Kind: engine.Text, Data: []byte(*text)}) {
			t.Formulas = append(t.Formulas, place)
		}
		place++
		return text
	}
	for _, column := range set.Columns {
		t.Columns = append(t.Columns, Column{*check(&column.Name), column.Type, ColumnOrigin(column.Origin)})
	}
	for i, row := range set.Rows {
		t.Rows[i] = make([]*string, len(row))
		for j, cell := range row {
			t.Rows[i][j] = check(cell.Text())
		}
	}
	return t
}

func notices(all []engine.Notice) (worded []Notice) {
	for _, n := range all {
		worded = append(worded, Notice{n.Code, words.ForPage(n.Text)})
	}
	return worded
}

func notice(code, format string, fields ...any) Notice {
	return Notice{code, words.ForPage(phrase.New(format, fields...))}
}

func cuts(set result.Set, kind result.Kind) (all []Notice) {
	rows := phrase.Count(len(set.Rows), "row")
	switch code := string(set.Cut); {
	case set.Cut == result.Whole:
	case kind == result.Export:
		all = append(all, notice(code, "This is a preview. The file has every row."))
	case set.Cut == result.AtRowLimit:
		all = append(all, notice(code, "The rows were cut after %s, which is the call's limit.", rows))
	case set.Cut == result.AtByteLimit:
		all = append(all, notice(code, "The rows were cut after %s, as there was no room for more.", rows))
	default:
		all = append(all, notice(code, "No rows are shown, as there was no room for them."))
	}
	if count := set.CutCells(); count > 0 {
		all = append(all, notice("cells", "Cells of which only the start is shown: %d.", count))
	}
	return all
}

func omissions(r result.Result) (all []Notice) {
	if r.DroppedNotices > 0 {
		all = append(all, notice("droppedNotices", "Notices that there was no room for: %d.", r.DroppedNotices))
	}
	if r.DroppedSets > 0 {
		all = append(all, notice("droppedSets", "Statements that ran, with no room for their results: %d.", r.DroppedSets))
	}
	if r.SkippedStatements > 0 {
		all = append(all,
			notice("skippedStatements", "Statements that did not run, as the result was full: %d.", r.SkippedStatements))
	}
	return all
}
