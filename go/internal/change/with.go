package change

import (
	"slices"
	"strings"

	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
)

// with is a WITH clause.
type with struct {
	isRecursive bool
	tables      []commonTable
}

type commonTable struct {
	name string
	body tokens
	// sql defines it for a query. It is empty if only running a write would give its rows.
	sql string
}

// with reads the WITH clause at the start, if there is one, and the changes that it holds.
func (r reader) with(code tokens) (w with, changes []*Change, body tokens) {
	if !code.At(0).Is("with") {
		return w, nil, code
	}
	if body = code[1:]; body.At(0).Is("recursive") {
		w.isRecursive, body = true, body[1:]
	}
	for {
		as := find(body, "as")
		open := as + body[as:].Index("(")
		if open <= as {
			return w, changes, body
		}
		inside, rest := enclosed(body[open:])
		for rest.At(0).Is("search", "cycle") {
			last := map[string]string{"search": "set", "cycle": "using"}[rest[0].Text]
			rest = rest.From(find(rest, last) + 2)
		}
		table := commonTable{name: body[0].Text, body: inside, sql: r.SQLOf(body[:len(body)-len(rest)])}
		if inner := r.inside(inside, w); len(inner) > 0 {
			changes, table.sql = append(changes, inner...), ""
			// A DELETE returns its rows as they were, which a query can too.
			if c := inner[0]; c.Verb == "DELETE" && c.Unread.IsZero() && !c.isJoin && c.Returning != nil {
				table.sql = r.SQLOf(body[:open]) + " (" + c.Joined(r.SQLOf(c.Returning)) + ")"
			}
		} else if w.missing(inside) != "" {
			table.sql = ""
		}
		if w.tables = append(w.tables, table); !rest.At(0).Is(",") {
			w.checkLaterNames(changes)
			return w, changes, rest
		}
		body = rest[1:]
	}
}

// inside reads the body of a common table, if that is a change.
func (r reader) inside(body tokens, earlier with) []*Change {
	verb := 0
	if body.At(0).Is("with") {
		verb = min(find(body, "insert", "into"), find(body, "update"), find(body, "delete"), find(body, "merge", "into"))
	}
	if !body.At(verb).Is(verbs...) {
		return nil
	}
	changes := r.change(body[verb:], earlier)
	for _, c := range changes {
		if verb > 0 {
			c.giveUp()
		}
	}
	return changes
}

// checkLaterNames gives up on a change that uses a common table which is defined after it.
func (w with) checkLaterNames(changes []*Change) {
	for _, c := range changes {
		for _, table := range w.tables {
			if w.isRecursive && table.body.At(0).Start > c.Code[0].Start && mentions(c.Code, table.name) {
				c.giveUp()
			}
		}
	}
}

// give makes the clause a change's own.
func (w with) give(c *Change) {
	c.with = w
	for _, table := range w.tables {
		if table.sql != "" {
			c.deciding = append(c.deciding, table.body)
		}
		// A query would read the common table where the change means a real one, or the one beneath it.
		isTarget := func(t Table) bool { return t.Schema == "" && strings.EqualFold(t.Name, table.name) }
		if slices.ContainsFunc(c.Targets, isTarget) {
			c.Targets, c.Unread = nil, phrase.New("its table has the name of a WITH query")
		}
	}
	if name := w.missing(c.Code); name != "" {
		c.isWholeButForQuery = c.KnowsAssignments()
		c.Unread = phrase.New("it uses the rows that the write in %s returns", name)
	}
}

// missing returns the name of a common table that the code may use and that no query can stand for.
func (w with) missing(code tokens) string {
	for _, table := range w.tables {
		if table.sql == "" && mentions(code, table.name) {
			return table.name
		}
	}
	return ""
}

func mentions(code tokens, name string) bool {
	return slices.ContainsFunc(code, func(t statement.Token) bool { return t.IsName() && strings.EqualFold(t.Text, name) })
}

// sql returns the clause for a query, with a space at its end.
func (w with) sql() string {
	var definitions []string
	for _, table := range w.tables {
		if table.sql != "" {
			definitions = append(definitions, table.sql)
		}
	}
	switch {
	case len(definitions) == 0:
		return ""
	case w.isRecursive:
		return "WITH RECURSIVE " + strings.Join(definitions, ", ") + " "
	}
	return "WITH " + strings.Join(definitions, ", ") + " "
}
