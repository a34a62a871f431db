package change

import (
	"slices"
	"strings"

	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
)

// Drift is what can make two runs of the same SQL differ although the data does not. A later one is worse.
type Drift uint8

// The kinds of drift.
const (
	Steady          Drift = iota
	WithSession           // the same on one session, as @x is
	WithTransaction       // the same in one transaction, as PostgreSQL's now() is
	WithTime              // it follows the clock
	Unordered             // a limit may pick other rows, or other rows may be locked
	Unknowable            // a routine decides, which may do anything
	AtRandom              // it differs, or running it has an effect
)

// Drift says how surely a query finds the rows that the change will, and names the worst cause. Key holds the columns
// that tell the target's rows apart. It judges the text, and sees into no view but that of Beneath.
func (c *Change) Drift(key []string) (worst Drift, cause phrase.Phrase) {
	if worst, cause = c.ViewDrift(key); worst < Unordered && c.Limit != "" && !c.isOrderedBy(key) {
		worst, cause = Unordered, phrase.New("it has a limit and no ORDER BY on a key")
	}
	for _, code := range c.deciding {
		if drift, why := c.DriftOf(code); drift > worst {
			worst, cause = drift, why
		}
	}
	return worst, cause
}

// UsesSession reports whether a variable, or what a statement left behind such as its last id, may decide the rows.
func (c *Change) UsesSession() bool {
	for _, code := range c.deciding {
		for i := range code {
			if c.driftAt(code, i) == WithSession {
				return true
			}
		}
	}
	return false
}

// DependsOn reports whether a column of this name may decide which rows are changed.
func (c *Change) DependsOn(column string) bool {
	return slices.ContainsFunc(c.deciding, func(code tokens) bool {
		return mentions(code, column) || code.Has("natural", "select", "table")
	})
}

func (c *Change) isOrderedBy(key []string) bool {
	var columns []string
	for _, item := range split(c.orderBy, ",") {
		if parts, rest := dotted(withoutDirection(item)); len(parts) > 0 && len(rest) == 0 {
			columns = append(columns, c.Statement.NameOf(parts[len(parts)-1]))
		}
	}
	return len(key) > 0 && !c.isJoin && !slices.ContainsFunc(key, func(k string) bool { return c.IndexOf(columns, k) < 0 })
}

func withoutDirection(item tokens) tokens {
	return item[:min(find(item, "asc"), find(item, "desc"), find(item, "nulls"))]
}

// DriftOf judges a part of the change, such as the value of an assignment.
func (c *Change) DriftOf(code statement.Tokens) (worst Drift, cause phrase.Phrase) {
	if worst, cause = c.calls(code); worst == AtRandom {
		return worst, cause
	}
	for i, t := range code {
		if startsWith(code[i:], "skip", "locked") && worst <= Unordered {
			worst, cause = Unordered, phrase.New("it uses %s", "SKIP LOCKED")
		}
		if drift := c.driftAt(code, i); drift > worst && drift == Unordered {
			worst, cause = drift, phrase.New("a subquery picks rows in no certain order")
		} else if drift > worst {
			worst, cause = drift, phrase.New("it uses %s", c.Statement.Script()[t.Start:t.End])
		}
	}
	return worst, cause
}

// calls finds side effects and stored routines.
func (c *Change) calls(code tokens) (Drift, phrase.Phrase) {
	verdict := c.Statement.Calls(code)
	if !verdict.IsRead() {
		return AtRandom, verdict.Write
	}
	if len(verdict.Routines) > 0 {
		return Unknowable, phrase.New("it calls %s", verdict.Routines[0].Name)
	}
	return Steady, phrase.Phrase{}
}

func (c *Change) driftAt(code tokens, i int) Drift {
	t, dialect := code[i], c.Statement.Dialect()
	_, isParameter := c.Statement.Parameter(t)
	switch {
	case t.Kind == statement.Variable && !isParameter:
		// A batch's variable does not exist outside it.
		if dialect.Batches || startsWith(code[i+1:], ":", "=") {
			return AtRandom
		}
		return WithSession
	case t.Is("tablesample"), t.Is("readpast"):
		return AtRandom
	case t.Is("select") && picksAnyRows(code[i+1:], dialect.Batches),
		t.Is("row_number", "ntile") && code.At(i+1).Is("("):
		return Unordered
	}
	var spellings []string
	switch name := statement.LowerASCII(t.Text); {
	case t.IsName() && startsWith(code[i+1:], "(", ")"):
		spellings = []string{name, name + "()"}
	case t.IsName() && code.At(i+1).Is("("), t.Kind == statement.Literal && len(name) < len("'yesterday' "),
		t.Kind == statement.Word && needsNoParentheses(name):
		spellings = []string{name}
	}
	g := dialect.Changes
	for drift, names := range [...][]string{
		WithSession: g.WithSession, WithTransaction: g.WithTransaction, WithTime: g.WithTime, AtRandom: g.AtRandom,
	} {
		if slices.ContainsFunc(spellings, func(spelling string) bool { return slices.Contains(names, spelling) }) {
			return Drift(drift)
		}
	}
	return Steady
}

func needsNoParentheses(function string) bool {
	return strings.HasPrefix(function, "current_") || strings.HasPrefix(function, "localtime") ||
		strings.HasPrefix(function, "utc_")
}

// picksAnyRows reports whether a query, given from after its SELECT, has a limit that leaves open which rows it gives.
// One that is ordered by all that it selects does not.
func picksAnyRows(query tokens, hasTop bool) bool {
	if query = untilClosed(query); query.At(0).Is("distinct") {
		query = query[1:]
	}
	isLimited := query.At(0).Is("on")
	if hasTop && query.At(0).Is("top") {
		isLimited, query = true, query[skip(query, 1):]
	}
	parts := clauses(query, "from", "order", "limit", "offset", "fetch", "for")
	if !isLimited && parts["limit"] == nil && parts["offset"] == nil && parts["fetch"] == nil {
		return false
	}
	sameText := func(a, b statement.Token) bool { return a.Text == b.Text }
	order := split(parts["order"].From(1), ",")
	return slices.ContainsFunc(split(parts[""], ","), func(selected tokens) bool {
		return (selected.Has("*") || !selected.IsConstant()) && !slices.ContainsFunc(order, func(item tokens) bool {
			return slices.EqualFunc(selected, withoutDirection(item), sameText)
		})
	})
}
