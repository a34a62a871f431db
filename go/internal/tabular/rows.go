package tabular

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/relation"
)

// Rows is one pass over a file.
type Rows struct {
	*Mapping
	file    *File
	records *records
	habits  habits
	// unused are the places under the header that must stay empty. Least and most bound a row's fields.
	unused      []int
	least, most int
	line        int
}

// Rows starts a pass, and ends any earlier one. It finds the header, and matches it to the table's columns.
func (f *File) Rows(ctx context.Context, target Target) (*Rows, error) {
	names := map[string]bool{}
	for _, column := range target.Table.Columns {
		names[fold(column.Name)] = true
	}
	isColumn := func(name string) bool { return name != "" && names[fold(name)] }
	source, err := f.openRecords(&pass{ctx: ctx, digest: sha256.New(), isColumn: isColumn})
	if errors.Is(err, errNoHeader) {
		return nil, fault.Append(err, "The columns are %s.", list(target.Table.ColumnNames()))
	} else if err != nil {
		return nil, err
	}
	r := &Rows{file: f, records: source}
	r.Mapping, err = match(source.header, target, func(place int, column relation.Column) bool {
		isUnused := column.Name == "" || column.IsIdentity && len(source.ahead) > 0 && source.isEmptyAhead(place)
		if isUnused {
			r.unused = append(r.unused, place)
		}
		if column.Name != "" && !source.isRagged {
			r.least = place + 1
		}
		return isUnused
	})
	if err != nil {
		return nil, err
	}
	r.most = source.widest()
	r.learnHabits()
	for _, row := range source.title {
		if _, cause := r.convert(row.fields); cause == nil && len(r.Columns) > 1 && row.filled() >= len(r.Columns) {
			return nil, badLine(row.line, "this looks like a row of data, but it is above the header on line %d. "+
				"Move or remove it.", source.headerLine)
		}
	}
	return r, nil
}

// Next returns a cell for each of the Columns, which are valid until the next call. It returns io.EOF only if the
// file is the one that is expected.
func (r *Rows) Next() ([]engine.Cell, error) {
	row, err := r.records.next()
	if errors.Is(err, io.EOF) {
		return nil, r.finish()
	} else if err != nil {
		return nil, err
	}
	r.line = row.line
	if err := r.checkShape(row); err != nil {
		return nil, err
	}
	column, cause := r.applyHabits(row)
	if cause == nil {
		column, cause = r.convert(row.fields)
	}
	if cause == nil {
		return r.cells, nil
	}
	err = fault.New(fault.InvalidInput, "line %d, column %s: %s", row.line, r.describe(column), *cause)
	// Text can be a secret, and the cause is clear without it.
	if c := r.converters[column]; c.place < len(row.fields) && !c.takesText() && len(row.fields[c.place].data) > 0 {
		err = fault.New(fault.InvalidInput, "line %d, column %s, value %s: %s",
			row.line, r.describe(column), quote(string(row.fields[c.place].data)), *cause)
	}
	return nil, &CellError{err, column}
}

func (r *Rows) checkShape(row record) error {
	header := r.records.header
	if len(row.fields) < r.least {
		return badLine(row.line, "the row has %s, and the header has %d. Complete or remove it.",
			phrase.Count(len(row.fields), "field"), r.least)
	}
	for place := len(header); place < len(row.fields); place++ {
		switch keys := r.records.keys; {
		case keys != nil && row.fields[place].form != absent:
			return badLine(row.line, "the first rows do not have the key %s. Add it to the first one, as null.",
				quote((*keys)[place]))
		case !row.fields[place].isNothing():
			return unnamed(row.line, place)
		case place >= r.most:
			return badLine(row.line, "the row has %s, and the header has %d. Put quotes around a value that holds the "+
				"separator.", phrase.Count(len(row.fields), "field"), len(header))
		}
	}
	for _, place := range r.unused {
		switch {
		case place >= len(row.fields) || row.fields[place].isNothing():
		case strings.TrimSpace(header[place]) == "":
			return unnamed(row.line, place)
		default:
			return badLine(row.line, "%s has a value, but is empty in the first rows. Give it in every row, or in none.",
				quote(header[place]))
		}
	}
	isName := func(f field, name string) bool { return string(f.data) == name }
	if len(header) > 1 && r.records.keys == nil && slices.EqualFunc(row.fields, header, isName) {
		return badLine(row.line, "the header is repeated here. Remove it.")
	}
	return nil
}

func unnamed(line, place int) error {
	return badLine(line, "field %d has a value, but no name in the header. Name or remove it, "+
		"or put quotes around a value that holds the separator.", place+1)
}

func (r *Rows) finish() error {
	if p := r.records; p.mergedTo > p.headerLine {
		return fault.New(fault.InvalidInput, "the cells %s are merged, so only the first of them has the value. "+
			"Unmerge them, and fill in each.", p.merged)
	}
	if digest := hex.EncodeToString(r.records.digest.Sum(nil)); r.file.Expect == "" {
		r.file.Expect = digest
	} else if r.file.Expect != digest {
		return fault.New(fault.PreviewStale, "%s has changed since it was previewed. Load it again.", r.file.Path)
	}
	return io.EOF
}

// Line is where the last row starts. In a workbook it is the row's number.
func (r *Rows) Line() int { return r.line }

// Notices say where the rows so far are not simply what the file shows.
func (r *Rows) Notices() []engine.Notice {
	p := &pass{notices: slices.Clone(r.records.notices)}
	blank := r.records.blankRows
	// Under a single name, an empty line may have been meant as NULL.
	if len(r.records.header) == 1 {
		blank += r.records.emptyLines
	}
	if blank > 0 {
		p.notice("blankRows", `blank rows are skipped, and the file has %d. For a row of NULLs, write \N in it.`, blank)
	}
	if len(r.Generated) > 0 {
		p.notice("generatedColumns", "the server works out %s, so the file's values are not used.", list(r.Generated))
	}
	if r.habits.guarded > 0 && r.records.hasGuards {
		p.notice("guardsRemoved", "the ' that keeps a spreadsheet from running a formula is removed from %s.",
			phrase.Count(r.habits.guarded, "cell"))
	} else if r.habits.guarded > 0 {
		p.notice("guardsKept", "the ' before a formula is kept in %s, since the file is not a CSV export of ours.",
			phrase.Count(r.habits.guarded, "cell"))
	}
	return p.notices
}
