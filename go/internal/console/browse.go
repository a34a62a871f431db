package console

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// Browse chooses some of a table's rows. The table is as Describe gave it, so that a page needs no catalog query.
type Browse struct {
	Table   TableOutline `json:"table"`
	Filters []Filter     `json:"filters"`
	Sort    *Sort        `json:"sort,omitempty"`
	Offset  int          `json:"offset"`
}

// Filter is a condition on a column. Its test is one of comparisons, or contains, null or notNull.
type Filter struct {
	Column string `json:"column"`
	Test   string `json:"test"`
	Value  string `json:"value"`
}

// Sort is the column that the rows are sorted by.
type Sort struct {
	Column       string `json:"column"`
	IsDescending bool   `json:"isDescending"`
}

var comparisons = []string{"=", "<>", "<", "<=", ">", ">="}

// query asks for one row more than is shown, which tells whether there is another page. With no rows, it asks for all.
func (b Browse) query(d engine.Descriptor, rows int) (sql string, params statement.Params, err error) {
	switch {
	case d.Browsing.Page == "":
		return "", nil, fault.New(fault.InvalidInput, "browsing a table is not supported for this engine. Write a query.")
	case b.Offset < 0:
		return "", nil, fault.New(fault.InvalidInput, "the offset is out of range. Give 0 or more.")
	}
	w := writer{d, b.Table, statement.Params{}}
	sql = "SELECT * FROM " + w.quote(b.Table.Name)
	if b.Table.Schema != "" {
		sql = "SELECT * FROM " + w.quote(b.Table.Schema) + "." + w.quote(b.Table.Name)
	}
	joiner := " WHERE "
	for _, filter := range b.Filters {
		condition, err := w.condition(filter)
		if err != nil {
			return "", nil, err
		}
		sql, joiner = sql+joiner+condition, " AND "
	}
	order, err := w.order(b.Sort)
	if order != "" {
		sql += " ORDER BY " + order
	}
	if rows > 0 {
		sql += " " + fmt.Sprintf(d.Browsing.Page, rows+1, b.Offset)
	}
	return sql, w.params, err
}

// writer puts a name in the SQL only in quotes, and a value only as a parameter or as hexadecimal digits.
type writer struct {
	engine.Descriptor
	table  TableOutline
	params statement.Params
}

func (w writer) quote(name string) string {
	q := w.Quoting
	return q.Open + strings.ReplaceAll(name, q.Close, q.Close+q.Close) + q.Close
}

// column refuses a name that the table lacks, which SQLite might take for a string.
func (w writer) column(name string) (ColumnOutline, error) {
	i := slices.IndexFunc(w.table.Columns, func(c ColumnOutline) bool { return c.Name == name })
	if i < 0 {
		return ColumnOutline{}, fault.New(fault.InvalidInput, "the table has no column %s.", display.Visible(name))
	}
	return w.table.Columns[i], nil
}

func (w writer) condition(f Filter) (string, error) {
	column, err := w.column(f.Column)
	if err != nil {
		return "", err
	}
	switch name := w.quote(column.Name); {
	case f.Test == "null":
		return name + " IS NULL", nil
	case f.Test == "notNull":
		return name + " IS NOT NULL", nil
	case f.Test == "contains":
		w.bind(f.Value)
		if w.Browsing.Printed != nil {
			name = w.Browsing.Printed(name, column.Type)
		}
		return fmt.Sprintf(w.Browsing.Contains, name), nil
	case !slices.Contains(comparisons, f.Test):
		return "", fault.New(fault.InvalidInput, "a filter's test is unknown.")
	}
	return w.comparison(column, f.Test, f.Value), nil
}

// comparison takes a value as the grid shows it, so that a cell that is copied into a filter finds its row.
func (w writer) comparison(column ColumnOutline, test, value string) string {
	name, columnType := w.quote(column.Name), w.typeOf(column)
	digits, isHex := hexDigits(value)
	placeholder := "?"
	switch {
	case w.Browsing.Parsed != nil:
		placeholder = w.Browsing.Parsed(placeholder, column.Type)
	case isHex && columnType.Class == engine.BinaryClass && w.Browsing.Bytes != "":
		return name + " " + test + " " + fmt.Sprintf(w.Browsing.Bytes, digits)
	case isHex && columnType.Class == engine.BitsClass:
		if number, err := strconv.ParseUint(digits, 16, 64); err == nil {
			w.bind(json.Number(strconv.FormatUint(number, 10)))
			return name + " " + test + " ?"
		}
	case columnType.Class == engine.FloatClass && columnType.Length == 32:
		name = fmt.Sprintf(cmp.Or(w.Browsing.ShownFloat, "%s"), name)
	case column.Type == "" && isNumber(value):
		// Such a column converts nothing, and may hold either, so each kind of value is compared with its own kind.
		w.bind(json.Number(value))
		w.bind(value)
		return fmt.Sprintf("CASE WHEN %[1]s < '' THEN %[1]s %[2]s ? ELSE %[1]s %[2]s ? END", name, test)
	}
	w.bind(value)
	return name + " " + test + " " + placeholder
}

func (w writer) typeOf(column ColumnOutline) engine.Type {
	if w.Types.Read == nil {
		return engine.Type{}
	}
	declared := strings.ToLower(column.Type)
	return w.Types.Read(declared, declared[:strings.IndexAny(declared+" ", "( ")])
}

func hexDigits(text string) (digits string, isHex bool) {
	digits, hasPrefix := strings.CutPrefix(text, "0x")
	_, err := hex.DecodeString(digits)
	return digits, hasPrefix && err == nil
}

func (w writer) bind(value any) { w.params[strconv.Itoa(len(w.params)+1)] = value }

func isNumber(text string) bool {
	var number json.Number
	return json.Unmarshal([]byte(text), &number) == nil && number.String() == text
}

// order ends with the key, since rows that tie could otherwise be on two pages, or on none.
func (w writer) order(sort *Sort) (string, error) {
	var terms []string
	key, direction := w.table.Key, ""
	if sort != nil {
		if _, err := w.column(sort.Column); err != nil {
			return "", err
		}
		others := slices.DeleteFunc(slices.Clone(key), func(name string) bool { return name == sort.Column })
		if key = append([]string{sort.Column}, others...); sort.IsDescending {
			direction = " DESC" // for the key too, so that one index can give the whole order
		}
	}
	for _, name := range key {
		terms = append(terms, w.quote(name)+direction)
	}
	if terms == nil {
		return w.Browsing.AnyOrder, nil
	}
	return strings.Join(terms, ", "), nil
}
