package tabular

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/nearest"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/relation"
)

// Target is the table that takes the rows.
type Target struct {
	Table  *relation.Table
	Engine engine.Descriptor
}

// Mapping says which of a table's columns get values, and makes those values.
type Mapping struct {
	// Columns are those that get values, in the order of each row's cells. Headers has the source's name for each.
	Columns []relation.Column
	Headers []string
	// Omitted names the columns that the server fills in, and Generated those of them that the source has too.
	Omitted, Generated []string

	source     []engine.Column
	converters []converter
	cells      []engine.Cell
	fields     []field
	scratch    scratch
}

// Match finds the column for each of a source's names, whatever their case and spacing.
func Match(source []engine.Column, target Target) (*Mapping, error) {
	m, err := match(engine.Names(source), target, func(int, relation.Column) bool { return false })
	if err == nil {
		m.source = source
	}
	return m, err
}

// match passes over the fields for which isUnused holds. It is asked about one without a name with no column.
func match(headers []string, target Target, isUnused func(place int, c relation.Column) bool) (*Mapping, error) {
	m, table, takenBy := &Mapping{}, target.Table, map[string]string{}
	for place, header := range headers {
		if strings.TrimSpace(header) == "" && isUnused(place, relation.Column{}) {
			continue
		}
		column, err := findColumn(table, header)
		if err != nil {
			return nil, err
		}
		if earlier, isTaken := takenBy[column.Name]; isTaken {
			return nil, fault.New(fault.InvalidInput, "%s and %s both name the column %s. Rename or remove one.",
				quote(earlier), quote(header), column.Name)
		}
		takenBy[column.Name] = header
		if column.IsGenerated {
			m.Generated = append(m.Generated, column.Name)
		} else if !isUnused(place, column) {
			m.add(place, header, column, target)
		}
	}
	if len(m.Columns) == 0 {
		return nil, fault.New(fault.InvalidInput, "there is no value for any column that takes one.")
	}
	m.Omitted = slices.DeleteFunc(table.ColumnNames(), func(name string) bool {
		return slices.ContainsFunc(m.Columns, func(c relation.Column) bool { return c.Name == name })
	})
	m.cells = make([]engine.Cell, len(m.Columns))
	return m, nil
}

func (m *Mapping) add(place int, header string, column relation.Column, target Target) {
	c := converter{place: place, scratch: &m.scratch}
	// A trigger may fill in what is missing.
	c.takesNull = column.IsNullable || target.Table.HasTrigger(relation.Before, relation.Insert)
	if read := target.Engine.Types.Read; read != nil {
		c.Type = read(column.Type, column.BaseType)
	}
	m.Columns, m.Headers, m.converters = append(m.Columns, column), append(m.Headers, header), append(m.converters, c)
}

func findColumn(table *relation.Table, header string) (relation.Column, error) {
	sameCase := func(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
	for _, key := range []func(string) string{strings.Clone, strings.TrimSpace, sameCase, fold} {
		var found []relation.Column
		wanted := key(header)
		for _, column := range table.Columns {
			if key(column.Name) == wanted && wanted != "" {
				found = append(found, column)
			}
		}
		if len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return relation.Column{}, fault.New(fault.InvalidInput,
				"%s could be the column %s or %s. Spell it as the table does.", quote(header), found[0].Name, found[1].Name)
		}
	}
	names := nearest.Rank(table.ColumnNames(), mostListed+1, func(name string) (nearest.Distance, bool) {
		return nearest.Between(header, name), true
	})
	return relation.Column{}, fault.New(fault.InvalidInput,
		"%s is not a column of %s. Rename or remove it. The nearest columns are %s.",
		quote(header), table.Name.Name, list(names))
}

// fold drops a name's case and spacing, so that "First Name" is first_name and FirstName.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

// Convert returns a row of another table as values for this one. They are valid until the next call.
// An error names the column and the cause, and never a value, which may be a secret.
func (m *Mapping) Convert(cells []engine.Cell) ([]engine.Cell, error) {
	forms := [...]form{engine.Null: absent, engine.Text: printed, engine.Number: number, engine.Binary: binary}
	m.fields = m.fields[:0]
	for _, cell := range cells {
		m.fields = append(m.fields, field{forms[cell.Kind], cell.Data})
	}
	for i := range m.converters {
		if c := &m.converters[i]; c.IsLoose && export.IsMisfit(m.source[c.place].Prefers, cells[c.place]) {
			m.fields[c.place] = field{marked, export.SpellMisfit(cells[c.place])}
		}
	}
	if i, cause := m.convert(m.fields); cause != nil {
		return nil, &CellError{fault.New(fault.InvalidInput, "column %s: %s", m.describe(i), *cause), i}
	}
	return m.cells, nil
}

// convert fills m.cells, or else says which column has no value and why.
func (m *Mapping) convert(fields []field) (column int, cause *phrase.Phrase) {
	m.scratch.bytes = m.scratch.bytes[:0]
	for i := range m.converters {
		c, f := &m.converters[i], field{}
		if c.place < len(fields) {
			f = fields[c.place]
		}
		if m.cells[i], cause = c.convert(f); cause != nil {
			return i, cause
		}
	}
	return 0, nil
}

func (m *Mapping) describe(i int) string {
	const typeRoom = 200
	if m.Columns[i].Type == "" {
		return m.Columns[i].Name
	}
	return m.Columns[i].Name + " (" + display.Shorten(m.Columns[i].Type, typeRoom) + ")"
}

const mostListed = 12

func list(names []string) string {
	if len(names) > mostListed {
		names = append(names[:mostListed:mostListed], "…")
	}
	return strings.Join(names, ", ")
}

// quote shows a piece of the file in a message.
// Whoever passes the message on masks the piece, and only then cuts it to size.
func quote(text string) phrase.Phrase {
	const room = 4096
	return phrase.New("%q", phrase.Quote(display.Shorten(text, room)))
}

// CellError is the error for a value that a column does not take.
type CellError struct {
	error
	// Column is its place in Mapping.Columns.
	Column int
}

// Unwrap returns the error with its code.
func (e *CellError) Unwrap() error { return e.error }
