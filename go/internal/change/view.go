package change

import (
	"slices"

	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
)

// baseAlias is what a query calls the table beneath a view.
const baseAlias = "dbhub_base"

// view is what a change goes through to reach its table. It may stand for several, one upon another.
type view struct {
	// target is the one that the statement names, and shown gives its name for each column of the table that it has.
	target Table
	shown  map[string]string
	// drift and its cause are those of the definitions, and mentioned is all the code that may use a column.
	drift     Drift
	cause     phrase.Phrase
	mentioned tokens
}

// Beneath returns what a change of a view does to the one table that the view selects from, and that table. It is
// given the view's columns, and its query as the server spells it. The result is nil for any other kind of view.
// The values of its assignments still speak of the view, and so cannot stand in a query.
func (c *Change) Beneath(target Table, columns []string, query *statement.Statement) (*Change, Table) {
	r := reader{query, &query.Dialect().Changes}
	table, items, where := r.simpleQuery()
	if len(items) != len(columns) {
		return nil, Table{}
	}
	v := view{target: target, mentioned: c.Whole}
	if c.view != nil {
		v = *c.view
	}
	v.shown = map[string]string{}
	v.judge(query, where)
	sources := make([]string, len(columns))
	for i, item := range items {
		parts, rest := dotted(item)
		if len(parts) == 0 || len(rest) > 0 && !rest[0].Is("as") {
			if mentions(v.mentioned, columns[i]) {
				v.judge(query, item)
			}
		} else if sources[i] = r.NameOf(parts[len(parts)-1]); c.view == nil {
			v.shown[sources[i]] = columns[i]
		} else if name, isShown := c.view.shown[columns[i]]; isShown {
			v.shown[sources[i]] = name
		}
	}
	v.mentioned = slices.Concat(v.mentioned, query.Code())

	under := c.renamed(target, columns, sources)
	under.view = &v
	table.source, table.Alias, table.Qualifier = table.unaliased+" AS "+baseAlias, baseAlias, baseAlias
	return under, table
}

// simpleQuery reads a query whose rows are those of one table. It returns no items for any other.
func (r reader) simpleQuery() (table Table, items []tokens, where tokens) {
	code := r.Code()
	if !code.At(0).Is("select") || code.At(1).Is("distinct") ||
		code.Outermost().Has("group", "having", "window", "limit", "offset", "fetch", "union", "intersect", "except") {
		return table, nil, nil
	}
	parts := clauses(code[1:], "from", "where", "order")
	table, rest := r.table(parts["from"])
	if table.Name == "" || table.isDerived || len(rest) > 0 {
		return table, nil, nil
	}
	return table, split(parts[""], ","), parts["where"]
}

func (v *view) judge(query *statement.Statement, code tokens) {
	drift, cause := (&Change{Statement: query}).DriftOf(code)
	if drift < Unordered && code.Has("select") {
		drift, cause = Unordered, phrase.New("its view reads other tables")
	}
	if drift > v.drift {
		v.drift, v.cause = drift, cause
	}
}

// renamed returns a copy that names the table's columns. Sources has one for each of the view's, or is empty there.
func (c *Change) renamed(target Table, columns, sources []string) *Change {
	rename := func(name string) string {
		if i := c.IndexOf(columns, name); i >= 0 {
			return sources[i]
		}
		return ""
	}
	renameAll := func(names []string) (renamed []string) {
		for _, name := range names {
			renamed = append(renamed, rename(name))
		}
		return renamed
	}
	under := *c
	under.Set, under.Conflict.Set = c.Assigned(target, columns), slices.Clone(c.Conflict.Set)
	for _, set := range [][]Assignment{under.Set, under.Conflict.Set} {
		for i := range set {
			set[i].Table, set[i].Column = baseAlias, rename(set[i].Column)
		}
	}
	if under.Conflict.Columns = renameAll(c.Conflict.Columns); c.Kind == Insert {
		under.Columns = renameAll(c.Inserted(columns))
	}
	return &under
}

// View returns the name of the view that a change from Beneath goes through, and is empty for any other.
func (c *Change) View() string {
	if c.view == nil {
		return ""
	}
	return c.view.target.Name
}

// AsNamed returns what the statement calls some columns of its table.
func (c *Change) AsNamed(columns []string) []string {
	if c.view == nil {
		return columns
	}
	return c.view.key(columns)
}

// ViewDrift is the part of Drift that is due to the view.
func (c *Change) ViewDrift(key []string) (Drift, phrase.Phrase) {
	switch {
	case c.view == nil || c.Kind == Insert:
		return Steady, phrase.Phrase{}
	case c.view.key(key) == nil:
		return Unknowable, phrase.New("the view %s does not show its table's key", c.View())
	}
	return c.view.drift, c.view.cause
}

// key returns the view's names for the table's key, or nil if it lacks one.
func (v *view) key(key []string) (names []string) {
	for _, column := range key {
		if names = append(names, v.shown[column]); v.shown[column] == "" {
			return nil
		}
	}
	return names
}

// matchesBeneath asks the view for the keys, and its table for the rows.
func (c *Change) matchesBeneath(target Table, s Selection) (query string, whyNot phrase.Phrase) {
	above, key := *c, c.view.key(s.Key)
	if above.view = nil; key == nil {
		_, whyNot = c.ViewDrift(s.Key)
		return "", whyNot
	}
	named := c.view.target
	keys, whyNot := above.Matches(named, Selection{List: c.numberedKey(named, key), Key: key, Lock: s.Lock})
	return c.withKeys(keys, target, s), whyNot
}

// Only returns a target for the rows of one table alone, which is this one or inherits from it.
// Its name is given as SQL too.
func (c *Change) Only(target Table, schema, name, sql string) Table {
	if target.Alias == "" {
		target.Alias, target.Qualifier = target.Name, c.Statement.Dialect().QuoteName(target.Name)
	}
	target.Schema, target.Name, target.IsOnly = schema, name, true
	target.source = "ONLY " + sql + " AS " + target.Qualifier
	return target
}
