package change

import (
	"slices"
	"strings"
)

// EveryRow returns a change that matches all the rows of one of the Targets. It may be used on one that is Unread.
func (c *Change) EveryRow(target Table) *Change {
	return &Change{Statement: c.Statement, From: target.source}
}

// Widened returns a change that matches every row which this one may, by what is steady in its condition.
// Its Where is empty if that leaves all the rows of the target.
func (c *Change) Widened(target Table) *Change {
	drifts := func(code tokens) bool {
		drift, _ := c.DriftOf(code)
		return drift > WithTime
	}
	mustStay := func(code tokens) bool {
		return len(code) > 0 && code[0] != c.where.At(0) && code[0] != c.orderBy.At(0) && drifts(code)
	}
	steady := slices.DeleteFunc(conjuncts(c.where), drifts)
	if !c.Unread.IsZero() || len(steady) == 0 || slices.ContainsFunc(c.deciding, mustStay) {
		return c.EveryRow(target)
	}
	conditions := make([]string, len(steady))
	for i, code := range steady {
		conditions[i] = c.Statement.SQLOf(code)
	}
	wide := *c
	wide.Where, wide.OrderBy, wide.Limit, wide.top = strings.Join(conditions, " AND "), "", "", ""
	return &wide
}

// conjuncts cuts a condition into those that must all hold.
func conjuncts(condition tokens) (all []tokens) {
	from, isInBetween := 0, false
	for i := range outermost(condition) {
		switch t := condition[i]; {
		case t.Is("or", "xor", "|", "||", ":"): // these may bind less tightly than AND
			return []tokens{condition}
		case t.Is("and") && !isInBetween:
			all, from = append(all, condition[from:i]), i+1
		case t.Is("and", "between"):
			isInBetween = t.Is("between")
		}
	}
	if from == len(condition) {
		return all
	}
	return append(all, condition[from:])
}

// SkipsLocked reports whether the rows that the change finds depend on the locks of other sessions.
func (c *Change) SkipsLocked() bool {
	return c.Whole.Has("readpast") || c.Whole.Has("skip") && c.Whole.Has("locked")
}

// ReadsTarget reports whether the change is certain to use a value of its target, which has these columns.
// PostgreSQL then applies the policies for SELECT to it too.
func (c *Change) ReadsTarget(target Table, columns []string) bool {
	isColumn := func(code tokens) bool {
		if len(code) == len("t.c") && code[1].Is(".") && target.isCalled(c.Statement.NameOf(code[0])) {
			code = code[2:]
		}
		return len(code) == 1 && (code[0].Is("*") || code[0].IsName() && !code[0].Is("user") &&
			c.IndexOf(columns, c.Statement.NameOf(code[0])) >= 0)
	}
	comparesColumn := func(code tokens) bool {
		return slices.ContainsFunc(split(code, "=", "<", ">", "!", "in", "is", "not", "like", "ilike", "between"), isColumn)
	}
	return c.Conflict.Action == Merge || c.Conflict.Columns != nil ||
		slices.ContainsFunc(split(c.Returning, ","), isColumn) ||
		slices.ContainsFunc(split(c.where, "and", "or"), comparesColumn) ||
		slices.ContainsFunc(c.Set, func(a Assignment) bool { return slices.ContainsFunc(split(a.Value, "+", "-"), isColumn) })
}
