package source

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
)

// Masks says which values of a connection are kept from the model. The zero value is the default.
type Masks struct {
	// Level is empty for MaskSecrets.
	Level MaskLevel `json:"level,omitempty"`
	// Masked columns are masked at any level, and Shown ones at none.
	Masked Columns `json:"masked,omitempty"`
	Shown  Columns `json:"shown,omitempty"`
}

// MaskLevel is which kinds of value are masked.
type MaskLevel string

// The levels, from loosest to tightest.
const (
	MaskOff      MaskLevel = "off"
	MaskSecrets  MaskLevel = "secrets"
	MaskPersonal MaskLevel = "personal"
)

// rank is negative for an unknown level.
func (l MaskLevel) rank() int {
	return slices.Index([]MaskLevel{MaskOff, MaskSecrets, MaskPersonal}, cmp.Or(l, MaskSecrets))
}

// Check refuses an unknown level. The empty one stands for a default.
func (l MaskLevel) Check() error {
	if l.rank() < 0 {
		return invalid("mask is unknown. Use secrets, personal or off.")
	}
	return nil
}

// UnmarshalText refuses an unknown level, which could be a slip for a tighter one than the default.
func (l *MaskLevel) UnmarshalText(text []byte) error {
	if *l = MaskLevel(text); *l == MaskSecrets {
		*l = ""
	}
	return l.Check()
}

// HideNothing reports whether every value is shown.
func (m Masks) HideNothing() bool { return m.Level == MaskOff && m.Masked == "" }

// String has the names of the flags that set them.
func (m Masks) String() string {
	text := "mask=" + string(cmp.Or(m.Level, MaskSecrets))
	if m.Masked != "" {
		text += " mask-column=" + string(m.Masked)
	}
	if m.Shown != "" {
		text += " show-column=" + string(m.Shown)
	}
	return text
}

// Label is String for a listing, which is silent on the default.
func (m Masks) Label() string {
	if m == (Masks{}) {
		return ""
	}
	return m.String()
}

// Beside is String without the columns that other lists too, so that a change stands out.
func (m Masks) Beside(other Masks) string {
	return Masks{m.Level, m.Masked.Without(other.Masked), m.Shown.Without(other.Shown)}.String()
}

// Lists reports whether the user has named a column, and to what end. An empty schema or table is not known, and counts
// as any for masking. Of two names that fit, the one with more parts decides.
func (m Masks) Lists(schema, table, column string) (isMasked, isShown bool) {
	masked := m.Masked.match(cmp.Or(schema, "*"), cmp.Or(table, "*"), column)
	shown := m.Shown.match(schema, table, column)
	return masked > 0 && masked >= shown, shown > masked
}

// LooserThan reports whether m may show a value that other masks.
func (m Masks) LooserThan(other Masks) bool {
	if m == other {
		return false
	}
	return m.Level.rank() < other.Level.rank() || other.Masked.Without(m.Masked) != "" ||
		!other.HideNothing() && m.Shown.Without(other.Shown) != ""
}

// AtLeast returns masks that hide all that either hides.
func (m Masks) AtLeast(other Masks) Masks {
	switch {
	case m.HideNothing():
		m.Shown = other.Shown
	case !other.HideNothing():
		m.Shown = m.Shown.Without(m.Shown.Without(other.Shown))
	}
	if m.Level.rank() < other.Level.rank() {
		m.Level = other.Level
	}
	m.Masked = m.Masked.with(other.Masked)
	return m
}

// MaskChange is what the user asks of a connection's masks. What is empty stays as it is.
type MaskChange struct {
	Level MaskLevel
	// Mask and Show name columns as TABLE.COLUMN.
	Mask, Show []string
}

// IsZero reports whether it asks for nothing.
func (c MaskChange) IsZero() bool { return c.Level == "" && len(c.Mask)+len(c.Show) == 0 }

// Apply returns the masks after the change. A column that it names leaves the opposite list.
func (c MaskChange) Apply(m Masks) (Masks, error) {
	masked, errMasked := ParseColumns(c.Mask)
	shown, errShown := ParseColumns(c.Show)
	if err := cmp.Or(c.Level.Check(), errMasked, errShown); err != nil {
		return m, err
	}
	if masked.Without(shown) != masked {
		return m, invalid("a column is named both to be masked and to be shown. Name it once.")
	}
	if m.Level = cmp.Or(c.Level, m.Level); m.Level == MaskSecrets {
		m.Level = ""
	}
	m.Masked, m.Shown = m.Masked.Without(shown).with(masked), m.Shown.Without(masked).with(shown)
	return m, nil
}

// Columns is a sorted set of TABLE.COLUMN or SCHEMA.TABLE.COLUMN in lower case, where the table * is any table.
// It is one string, with commas between, so that a Connection stays comparable.
type Columns string

func unquotedLower(r rune) rune {
	if strings.ContainsRune("\"`[]", r) {
		return -1
	}
	return unicode.ToLower(r)
}

// ParseColumns reads names as the user types them: in any case, quoted or not, and perhaps several with commas between.
func ParseColumns(names []string) (Columns, error) {
	const mostBytes = 16 << 10
	var columns []string
	for _, list := range names {
		for name := range strings.SplitSeq(strings.ReplaceAll(list, "，", ","), ",") {
			parts := strings.Split(strings.Map(unquotedLower, name), ".")
			for i := range parts {
				parts[i] = strings.TrimSpace(parts[i])
			}
			name = strings.Join(parts, ".")
			hasStrayStar := strings.Contains(strings.TrimPrefix(name, "*."), "*")
			if len(parts) < 2 || len(parts) > 3 || slices.Contains(parts, "") || hasStrayStar ||
				strings.ContainsFunc(name, unicode.IsControl) {
				return "", invalid("a column is not named with its table. " +
					"Write TABLE.COLUMN, SCHEMA.TABLE.COLUMN, or *.COLUMN for every table.")
			}
			columns = append(columns, name)
		}
	}
	if set := columnSet(columns); len(set) <= mostBytes {
		return set, nil
	}
	return "", invalid("the names of the columns take more than 16 KB. Use *.COLUMN for a name that many tables have.")
}

func columnSet(names []string) Columns {
	slices.Sort(names)
	return Columns(strings.Join(slices.Compact(names), ","))
}

// List returns the names.
func (c Columns) List() []string {
	return strings.FieldsFunc(string(c), func(r rune) bool { return r == ',' })
}

func (c Columns) with(other Columns) Columns { return columnSet(append(c.List(), other.List()...)) }

// Without leaves out the names that other has too.
func (c Columns) Without(other Columns) Columns {
	others := other.List()
	return columnSet(slices.DeleteFunc(c.List(), func(name string) bool { return slices.Contains(others, name) }))
}

// Has reports whether one of the names fits a column.
func (c Columns) Has(schema, table, column string) bool { return c.match(schema, table, column) > 0 }

// match counts the parts of the most exact name that fits a column, and is 0 if none does.
func (c Columns) match(schema, table, column string) (most int) {
	fits := func(listed, actual string) bool {
		return listed == "*" || actual == "*" || strings.EqualFold(listed, actual)
	}
	for _, name := range c.List() {
		parts := strings.Split("*."+name, ".")
		parts = parts[len(parts)-3:]
		if strings.EqualFold(parts[2], column) && fits(parts[1], table) && fits(parts[0], schema) {
			most = max(most, strings.Count(name, ".")+1-strings.Count(name, "*"))
		}
	}
	return most
}

// MarshalJSON writes a list.
func (c Columns) MarshalJSON() ([]byte, error) { return json.Marshal(c.List()) }

// UnmarshalJSON reads a list.
func (c *Columns) UnmarshalJSON(data []byte) (err error) {
	var names []string
	if err = json.Unmarshal(data, &names); err == nil {
		*c, err = ParseColumns(names)
	}
	return err
}
