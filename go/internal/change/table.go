package change

import (
	"slices"
	"strings"

	"dsh-dbhub-live/internal/statement"
)

// afterTable holds the words that can follow a table, and so are no alias.
var afterTable = []string{"on", "using", "inner", "left", "right", "full", "cross", "natural", "outer", "with", "use",
	"force", "ignore", "indexed", "not", "for", "tablesample"}

// name reads the name of a table, and gives no Name if there is none.
func (r reader) name(ts tokens) (table Table, rest tokens) {
	parts, rest := dotted(ts)
	// A fourth part names another server.
	if last := len(parts) - 1; last >= 0 && last < 3 {
		table = Table{
			Database: r.NameOf(parts.At(last - 2)), Schema: r.NameOf(parts.At(last - 1)), Name: r.NameOf(parts[last]),
			Qualifier: r.SQLOf(ts[:len(ts)-len(rest)]),
		}
		table.source = table.Qualifier
	}
	return table, rest
}

// table reads a table with its alias and hints.
func (r reader) table(ts tokens) (table Table, rest tokens) {
	rest = ts
	isOnly := r.grammar.Only && rest.At(0).Is("only")
	if isOnly {
		rest = rest[1:]
	}
	if table, rest = r.name(rest); rest.At(0).Is("(") {
		table.isDerived = true
		_, rest = enclosed(rest)
	}
	if rest.At(0).Is("*") {
		rest = rest[1:]
	}
	if startsWith(rest, "partition", "(") {
		_, rest = enclosed(rest[1:])
	}
	table.IsOnly, table.unaliased = isOnly, r.SQLOf(ts[:len(ts)-len(rest)])
	rest = withoutHints(rest)
	if rest.At(0).Is("as") {
		rest = rest[1:]
	}
	if alias := rest.At(0); alias.IsName() && !alias.Is(afterTable...) {
		table.Alias, table.Qualifier, rest = r.NameOf(alias), r.SQLOf(rest[:1]), rest[1:]
	}
	table.source = r.SQLOf(ts[:len(ts)-len(rest)])
	if hint := ts[:len(ts)-len(rest)].Index("with"); hint >= 0 {
		// A query takes T-SQL's hints only after the alias, and one that locks would make it a write.
		if table.source = r.SQLOf(ts[:hint]); table.Alias != "" {
			table.source += " AS " + table.Qualifier
		}
	}
	return table, withoutHints(rest)
}

// withoutHints skips what only says how to find or lock a table's rows.
func withoutHints(ts tokens) tokens {
	for {
		switch {
		case startsWith(ts, "with", "("),
			ts.At(0).Is("use", "force", "ignore") && ts.At(1).Is("index", "key") && ts.Has("("):
			_, ts = enclosed(ts[ts.Index("("):])
		case startsWith(ts, "indexed", "by"):
			ts = ts.From(3)
		case startsWith(ts, "not", "indexed"):
			ts = ts[2:]
		default:
			return ts
		}
	}
}

// joined returns the tables of a FROM clause.
func (r reader) joined(from tokens, depth int) (tables []Table) {
	const deepest = 64
	for _, part := range split(from, ",", "join", "straight_join", "apply") {
		if part.At(0).Is("(") && !isQuery(part) && depth < deepest {
			inside, _ := enclosed(part)
			tables = append(tables, r.joined(inside, depth+1)...)
			continue
		}
		table, rest := r.table(part)
		// FOR PORTION OF and FOR SYSTEM_TIME choose other rows than the table's present ones.
		table.isDerived = table.isDerived || table.Name == "" || rest.At(0).Is("for", "tablesample")
		tables = append(tables, table)
	}
	return tables
}

// Sources returns what the change reads beside its target, in joins and subqueries. It may hold a name that is no
// table's, such as that of a WITH query.
func (c *Change) Sources() []Table {
	const most = 100
	if c.IsCopy() { // its FROM names no table
		return nil
	}
	r, tables := reader{c.Statement, &c.Statement.Dialect().Changes}, slices.Clone(c.joined)
	for i, t := range c.Whole {
		if t.Is("from", "table") && !c.Whole.At(i-1).Is("delete", "distinct") && len(tables) < most {
			from := untilClosed(c.Whole[i+1:])
			from = clauses(from, "where", "group", "order", "having", "union", "except", "intersect", "returning")[""]
			tables = append(tables, r.joined(from, 0)...)
		}
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return t.Name == "" })
}

// among returns the joined tables that a target may mean.
func among(tables []Table, target Table) []Table {
	sameName := func(t Table) bool {
		return strings.EqualFold(t.Name, target.Name) &&
			(t.Schema == "" || target.Schema == "" || strings.EqualFold(t.Schema, target.Schema))
	}
	for _, fits := range []func(Table) bool{
		func(t Table) bool { return target.Schema == "" && t.Alias != "" && t.isCalled(target.Name) },
		func(t Table) bool { return t.Alias == "" && sameName(t) },
		sameName, // T-SQL lets a table's name stand for its only alias
	} {
		if found := slices.DeleteFunc(slices.Clone(tables), func(t Table) bool { return !fits(t) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// names reads a list of plain names, such as the columns of an INSERT.
func (r reader) names(list tokens) (names []string, isPlain bool) {
	if len(list) == 0 {
		return nil, true
	}
	for _, item := range split(list, ",") {
		parts, rest := dotted(item)
		if len(parts) == 0 || len(rest) > 0 || len(parts) > 1 && !r.grammar.JoinsHoldTarget {
			return nil, false
		}
		names = append(names, r.NameOf(parts[len(parts)-1]))
	}
	return names, true
}

// assignments reads the list after SET.
func (r reader) assignments(list tokens) (all []Assignment, isRead bool) {
	for _, item := range split(list, ",") {
		sides := split(item, "=")
		left, value := sides[0], item.From(len(sides[0])+1)
		if left.At(len(left) - 1).Is(":") {
			left = left[:len(left)-1]
		}
		columns, values := []tokens{left}, []tokens{value}
		if left.At(0).Is("(") {
			inside, _ := enclosed(left)
			columns, values = split(inside, ","), row(value)
		}
		for i, column := range columns {
			parts, rest := dotted(column)
			if len(parts) == 0 || len(value) == 0 {
				return nil, false
			}
			a := Assignment{Column: r.NameOf(parts[0]), Code: item}
			// Elsewhere a dot leads from a column to one of its fields.
			if last := len(parts) - 1; r.grammar.JoinsHoldTarget {
				a.Table, a.Column, parts = r.NameOf(parts.At(last-1)), r.NameOf(parts[last]), parts[last:]
			}
			if len(parts) == 1 && len(rest) == 0 && len(values) == len(columns) {
				if a.IsDefault = IsDefault(values[i]); !a.IsDefault {
					a.Value = values[i]
				}
			}
			all = append(all, a)
		}
	}
	return all, true
}

// row returns the values of (a, b) or ROW(a, b), and nil for anything else.
func row(ts tokens) []tokens {
	if ts.At(0).Is("row") {
		ts = ts[1:]
	}
	if !ts.At(0).Is("(") {
		return nil
	}
	switch inside, rest := enclosed(ts); {
	case len(rest) > 0 || inside.At(0).Is("select", "with"):
		return nil
	case len(inside) == 0:
		return []tokens{}
	default:
		return split(inside, ",")
	}
}

// IsDefault reports whether a value is the keyword DEFAULT.
func IsDefault(value statement.Tokens) bool { return len(value) == 1 && value[0].Is("default") }
