package statement

import (
	"slices"
	"strings"
)

// maxNesting bounds the work on a condition, which is read again at each level of parentheses.
const maxNesting = 16

// afterCondition are the words that end a condition: later clauses, and a batch's next statement.
var afterCondition = strings.Fields(`; ) returning order limit option when else end select insert update delete merge
	begin commit rollback declare set print exec execute create alter drop while return`)

// constantWords are the keywords that a condition can hold without reading a column.
var constantWords = strings.Fields("true false null not is in like between exists select distinct from n")

// indexOutside finds one of the words outside all parentheses and CASE expressions, or returns the length.
func (ts tokens) indexOutside(words ...string) int {
	depth := 0
	for i, t := range ts {
		switch {
		case depth == 0 && t.is(words...):
			return i
		case t.is("(", "case"):
			depth++
		case t.is(")", "end"):
			depth--
		}
	}
	return len(ts)
}

// condition returns the condition that ts starts with.
func (ts tokens) condition() tokens { return ts[:ts.indexOutside(afterCondition...)] }

func (ts tokens) operands(operator string) (parts []tokens) {
	for len(ts) > 0 {
		end := ts.indexOutside(operator)
		parts, ts = append(parts, ts[:end]), ts.from(end+1)
	}
	return parts
}

// passesEveryRow reports whether a condition seems to hold whatever a row holds. It only feeds a warning, so a
// constant that it cannot work out counts as true.
func (ts tokens) passesEveryRow(depth int) bool {
	if len(ts) == 0 || depth > maxNesting {
		return false
	}
	passes := func(part tokens) bool { return part.passesEveryRow(depth + 1) }
	if parts := ts.operands("or"); len(parts) > 1 {
		return slices.ContainsFunc(parts, passes)
	}
	if parts := ts.operands("and"); len(parts) > 1 {
		return !slices.ContainsFunc(parts, func(part tokens) bool { return !passes(part) })
	}
	if ts[0].is("(") && ts[1:].indexOutside(")") == len(ts)-2 {
		return passes(ts[1 : len(ts)-1])
	}
	left, operator, right := ts.comparison()
	isSame := slices.EqualFunc(left, right, func(a, b token) bool { return a.text == b.text && a.kind != placeholder })
	switch operator {
	case "=", "==", "<=", ">=", "<=>", "like", "ilike":
		isWildcard := len(right) == 1 && slices.Contains([]string{"'%'", "'%%'"}, right[0].text)
		if isSame || isWildcard && strings.HasSuffix(operator, "like") && !left.has("not") {
			return true
		}
		if len(ts) == 3 && operator == "=" && left.at(0).kind == right.at(0).kind {
			return false // as in 1 = 0
		}
	case "<>", "!=", "<", ">":
		if isSame {
			return false
		}
	}
	return ts.isConstant() && (len(ts) > 1 || !ts[0].is("false", "null") && ts[0].text != "0")
}

// comparison splits at the first comparison operator, which is empty if there is none.
func (ts tokens) comparison() (left tokens, operator string, right tokens) {
	at := ts.indexOutside("=", "<", ">", "!", "like", "ilike")
	left, right = ts[:at], ts[at:]
	for len(right) > 0 && (operator == "" || right[0].is("=", ">")) {
		operator, right = operator+right[0].text, right[1:]
	}
	return left, operator, right
}

func (ts tokens) isConstant() bool {
	return !slices.ContainsFunc(ts, func(t token) bool {
		return t.kind != number && t.kind != literal && t.kind != punct && !t.is(constantWords...)
	})
}
