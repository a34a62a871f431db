package change

import (
	"slices"

	"dsh-dbhub-live/internal/phrase"
)

func (r reader) insert(c *Change, ts tokens) {
	if c.Kind = Insert; c.Verb == "REPLACE" {
		c.Conflict.Action = Replace
	}
	if ts.At(0).Is("into") {
		ts = ts[1:]
	}
	table, ts := r.name(ts)
	if ts.At(0).Is("as") && ts.At(1).IsName() {
		table.Alias, table.Qualifier = r.NameOf(ts[1]), r.SQLOf(ts[1:2])
		table.source, ts = table.source+" AS "+table.Qualifier, ts[2:]
	}
	if startsWith(ts, "partition", "(") {
		_, ts = enclosed(ts[1:])
	}
	c.Targets, c.From = []Table{table}, table.source
	ts = r.insertedColumns(c, withoutHints(ts))

	// T-SQL's OUTPUT comes before the rows, and RETURNING after them.
	if ts.At(0).Is(r.grammar.Returning) {
		end := min(find(ts, "values"), find(ts, "select"), find(ts, "default"), find(ts, "exec"), find(ts, "execute"))
		r.returning(c, map[string]tokens{r.grammar.Returning: ts[1:end]})
		ts = ts[end:]
	}
	parts := clauses(ts, r.closingClauses()...)
	if c.Returning == nil {
		r.returning(c, parts)
	}
	ts = parts[""]
	end := min(find(ts, "on", "conflict"), find(ts, "on", "duplicate", "key"))
	r.source(c, ts[:end])
	if end < len(ts) {
		r.conflict(c, ts[end:])
	}
	if c.top != "" { // it takes only some of the rows that it gives
		c.giveUp()
	}
}

// insertedColumns reads the list of columns, if there is one, and returns what follows.
func (r reader) insertedColumns(c *Change, ts tokens) tokens {
	if ts.At(0).Is("(") && !isQuery(ts) {
		var list tokens
		var isPlain bool
		list, ts = enclosed(ts)
		if c.Columns, isPlain = r.names(list); !isPlain {
			c.giveUp()
		}
	}
	if startsWith(ts, "overriding", "user") {
		c.giveUp() // the values that it gives for identity columns are not the ones stored
	}
	if ts.At(0).Is("overriding") {
		return ts.From(3)
	}
	return ts
}

// source reads the rows of an INSERT.
func (r reader) source(c *Change, ts tokens) {
	isValues := ts.At(0).Is("values", "value")
	if isValues || ts.At(0).Is("set") {
		// MySQL lets the new row have a name, and its columns too. Then it is not known what a name refers to.
		as := find(ts, "as")
		if alias := ts.From(as + 1); len(alias) > 1 {
			c.Conflict.newRow = renamed
		} else {
			c.Conflict.newRow = alias.At(0).Text
		}
		ts = ts[:as]
	}
	if isValues {
		for _, item := range split(ts[1:], ",") {
			c.Values = append(c.Values, row(item))
		}
		if !slices.ContainsFunc(c.Values, func(values []tokens) bool { return values == nil }) {
			return
		}
		c.Values = nil // it goes on as a query does
	}
	switch {
	case startsWith(ts, "default", "values"):
		c.Values = [][]tokens{{}}
	case ts.At(0).Is("set"):
		assignments, isRead := r.assignments(ts[1:])
		if !isRead {
			c.giveUp()
		}
		c.Values = [][]tokens{{}}
		for _, a := range assignments {
			if a.IsDefault {
				a.Value = a.Code[len(a.Code)-1:]
			}
			c.Columns, c.Values[0] = append(c.Columns, a.Column), append(c.Values[0], a.Value)
		}
	case isQuery(ts):
		// T-SQL lets a subquery have an order only if that picks its rows.
		if picks := min(find(ts, "top"), find(ts, "offset"), find(ts, "for")) < len(ts); r.Dialect().Batches && !picks {
			ts = ts[:find(ts, "order", "by")]
		}
		c.Query, c.deciding = r.SQLOf(ts), append(c.deciding, ts)
	case ts.At(0).Is("exec", "execute"):
		c.Unread = phrase.New("its rows come from a procedure")
	default:
		c.giveUp()
	}
}

var unreadKey = phrase.New("its ON CONFLICT names a partial index or an expression")

// HasUnreadKey reports whether an insert is Unread only for the key that it may collide on. Its new rows are known.
func (c *Change) HasUnreadKey() bool { return c.Unread.String() == unreadKey.String() }

// conflict reads ON CONFLICT or ON DUPLICATE KEY UPDATE.
func (r reader) conflict(c *Change, ts tokens) {
	action := ts.From(3)
	if ts[1].Is("conflict") {
		do := find(ts, "do")
		c.Conflict.newRow = "excluded"
		switch key := ts[min(2, do):do]; {
		case startsWith(key, "on", "constraint"):
			c.Conflict.Constraint = r.NameOf(key.At(2))
		case key.At(0).Is("("):
			list, predicate := enclosed(key)
			var isPlain bool
			if c.Conflict.Columns, isPlain = r.names(list); c.Unread.IsZero() && (!isPlain || len(predicate) > 0) {
				c.Unread, c.isWholeButForQuery = unreadKey, true
			}
		}
		action = ts.From(do + 1)
	}
	switch {
	case find(action, "on", "conflict") < len(action), c.Conflict.Action == Replace:
		c.Unread, c.isWholeButForQuery = phrase.New("it has more than one answer to a conflict"), false
	case action.At(0).Is("nothing"):
		c.Conflict.Action = Skip
	case action.At(0).Is("update"):
		if action = action[1:]; action.At(0).Is("set") {
			action = action[1:]
		}
		parts := clauses(action, "where")
		var isRead bool
		c.Conflict.Action, c.Conflict.Where = Merge, parts["where"]
		if c.Conflict.Set, isRead = r.assignments(parts[""]); !isRead {
			c.giveUp()
		}
	default:
		c.giveUp()
	}
}
