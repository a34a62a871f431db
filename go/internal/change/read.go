package change

import (
	"slices"
	"strings"

	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
)

type reader struct {
	*statement.Statement
	grammar *statement.ChangeGrammar
}

var verbs = []string{"insert", "replace", "update", "delete", "merge"}

// statement reads one statement, with the changes in its WITH clause.
func (r reader) statement(code tokens) (changes []*Change, rest tokens) {
	prefix, changes, body := r.with(code)
	switch {
	case body.At(0).Is(verbs...):
		changes = append(changes, r.change(body, prefix)...)
	case len(changes) == 0:
		rest = code
	default:
		rest = body
	}
	for _, c := range changes {
		c.Whole = code
	}
	return changes, rest
}

// change reads what starts with one of the verbs.
func (r reader) change(code tokens, prefix with) []*Change {
	c := &Change{Statement: r.Statement, Code: code, Verb: strings.ToUpper(code[0].Text)}
	changes := []*Change{c}
	switch body := r.modifiers(c, code[1:]); {
	case !isBalanced(code):
		c.giveUp()
	case code[0].Is("update"):
		r.update(c, body)
	case code[0].Is("delete"):
		r.delete(c, body)
	case code[0].Is("merge"):
		changes = r.merge(c, body)
	default:
		r.insert(c, body)
	}
	for _, c := range changes {
		if len(c.Targets) == 0 || slices.ContainsFunc(c.Targets, func(t Table) bool { return t.Name == "" || t.isDerived }) {
			c.Targets = nil
			c.giveUp()
		}
		prefix.give(c)
	}
	return changes
}

// modifiers reads what stands between the verb and the table.
func (r reader) modifiers(c *Change, ts tokens) tokens {
	for {
		word := ts.At(0)
		switch {
		case word.Is("or"):
			word, ts = ts.At(1), ts.From(2)
		case word.Is(r.grammar.Modifiers...):
			ts = ts[1:]
		case r.Dialect().Batches && startsWith(ts, "top", "("):
			end := skip(ts, 1)
			if ts.At(end).Is("percent") {
				end++
			}
			c.top, ts = r.SQLOf(ts[:end]), ts[end:]
			c.Limit = c.top
		default:
			return ts
		}
		if word.Is("ignore") {
			c.Conflict.Action = Skip
		} else if word.Is("replace") {
			c.Conflict.Action = Replace
		}
	}
}

func (r reader) update(c *Change, ts tokens) {
	c.Kind = Update
	set := find(ts, "set")
	parts := r.filter(c, ts.From(set+1), "from")
	var isRead bool
	if c.Set, isRead = r.assignments(parts[""]); !isRead {
		c.giveUp()
	}
	tables := r.joined(ts[:set], 0)
	if len(tables) == 1 {
		r.target(c, ts[:set], parts["from"])
	} else {
		c.From, c.isJoin, c.deciding = r.SQLOf(ts[:set]), true, append(c.deciding, ts[:set])
		c.joined = slices.Clone(tables)
		c.Targets = slices.DeleteFunc(tables, func(t Table) bool {
			return !slices.ContainsFunc(c.Set, func(a Assignment) bool {
				return a.Table == "" && !t.isDerived || a.Table != "" && t.isCalled(a.Table)
			})
		})
	}
	for _, a := range c.Set {
		// In T-SQL this is a property of a column, or the table under its other name.
		if a.Table != "" && !slices.ContainsFunc(c.Targets, func(t Table) bool { return t.isCalled(a.Table) }) {
			c.giveUp()
		}
	}
}

func (r reader) delete(c *Change, ts tokens) {
	c.Kind = Delete
	if ts.At(0).Is("from") {
		ts = ts[1:]
	}
	parts := r.filter(c, ts, "from", "using")
	from := slices.Concat(parts["from"], parts["using"])
	for _, target := range split(parts[""], ",") {
		if n := len(target); n > 2 && startsWith(target[n-2:], ".", "*") {
			target = target[:n-2]
		}
		r.target(c, target, from)
	}
}

// filter reads the clauses that an UPDATE and a DELETE share, and returns those of the other keywords.
func (r reader) filter(c *Change, ts tokens, keywords ...string) map[string]tokens {
	parts := clauses(ts, append(keywords, r.closingClauses("where", "order", "limit")...)...)
	where, hasWhere := parts["where"]
	if hasWhere && len(where) == 0 || startsWith(where, "current", "of") {
		c.giveUp()
	}
	c.where, c.orderBy = where, parts["order"].From(1)
	c.Where, c.OrderBy = r.SQLOf(where), r.SQLOf(c.orderBy)
	if limit, isLimited := parts["limit"]; isLimited {
		c.Limit = "LIMIT " + r.SQLOf(limit)
		c.deciding = append(c.deciding, c.orderBy)
	}
	c.deciding = append(c.deciding, where)
	r.returning(c, parts)
	return parts
}

// closingClauses adds the keywords of the clauses that any change can have.
func (r reader) closingClauses(keywords ...string) []string {
	if r.Dialect().Batches {
		keywords = append(slices.DeleteFunc(keywords, func(word string) bool { return word == "limit" }), "option")
	}
	return append(keywords, r.grammar.Returning)
}

func (r reader) returning(c *Change, parts map[string]tokens) {
	c.Returning = parts[r.grammar.Returning]
	c.ReturnsInto = find(c.Returning, "into") < len(c.Returning)
}

// target adds a table that is changed, given the clause that joins others to it.
func (r reader) target(c *Change, ts, from tokens) {
	table, rest := r.table(ts)
	if len(rest) > 0 {
		c.giveUp()
	}
	var meant []Table
	joined := r.joined(from, 0)
	if r.grammar.JoinsHoldTarget && len(from) > 0 {
		meant = among(joined, table)
	}
	switch {
	case len(from) == 0:
		c.From = table.source
	case len(meant) > 1:
		c.Unread = phrase.New("more than one of its tables is called %s", table.Name)
	case len(meant) == 1:
		table, c.From, c.isJoin = meant[0], r.SQLOf(from), len(joined) > 1
	case len(c.Targets) > 0 || r.grammar.JoinsHoldTarget && !r.Dialect().Batches:
		c.giveUp()
	default:
		c.others, c.isJoin = r.SQLOf(from), true
		c.From = table.source + ", " + c.others
	}
	c.joined = joined
	c.Targets, c.deciding = append(c.Targets, table), append(c.deciding, from)
}
