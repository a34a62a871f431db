package statement

import (
	"slices"

	"dsh-dbhub-live/internal/phrase"
)

type kind uint8

const (
	none        kind = iota
	word             // a keyword or a bare name, in lower case
	name             // a name that cannot be a keyword: quoted, or after a dot
	literal          // a string, with its quotes
	number           // a number
	variable         // @x
	placeholder      // ?, :x, $1
	punct            // any other single character
	marker           // a hint, or an end of a conditional comment: shown to the user, never judged
	ambiguous        // text that the server might read otherwise than we do
	boundary         // a client's separator: GO, or the custom DELIMITER
)

type token struct {
	text       string
	start, end int32
	kind       kind
	// condition numbers the version test of the /*! */ comment around the token, from 1.
	condition uint8
	// reason says why an ambiguous token makes its statement a write.
	reason *phrase.Phrase
}

// is reports whether the token is one of these keywords or punctuation marks.
func (t token) is(texts ...string) bool {
	return (t.kind == word || t.kind == punct) && slices.Contains(texts, t.text)
}

func (t token) isName() bool { return t.kind == word || t.kind == name }

type tokens []token

// at returns a token of no kind past either end, which spares every look-ahead a bounds check.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

func (ts tokens) from(i int) tokens { return ts[min(i, len(ts)):] }

func (ts tokens) has(words ...string) bool { return ts.index(words...) >= 0 }

// index returns the place of the first of these keywords or punctuation marks, or -1.
func (ts tokens) index(words ...string) int {
	return slices.IndexFunc(ts, func(t token) bool { return t.is(words...) })
}

func (ts tokens) hasConditionalComment() bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.condition != 0 })
}

// outermost returns the tokens that stand in no parentheses.
func (ts tokens) outermost() tokens {
	var outer tokens
	depth := 0
	for _, t := range ts {
		switch {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case depth == 0:
			outer = append(outer, t)
		}
	}
	return outer
}

// after returns what follows the first such keyword that stands in no parentheses.
func (ts tokens) after(keyword string) tokens {
	outer := ts.outermost()
	at := outer.index(keyword)
	if at < 0 {
		return nil
	}
	return ts[slices.Index(ts, outer[at])+1:]
}

// list cuts at the commas that stand in no parentheses.
func (ts tokens) list() (items []tokens) {
	from, depth := 0, 0
	for i, t := range ts {
		switch {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case t.is(",") && depth == 0:
			items, from = append(items, ts[from:i]), i+1
		}
	}
	return append(items, ts[from:])
}

// partners maps the index of each parenthesis to that of the one that it pairs with.
func (ts tokens) partners() map[int]int {
	partners := map[int]int{}
	var open []int
	for i, t := range ts {
		if t.is("(") {
			open = append(open, i)
		} else if last := len(open) - 1; t.is(")") && last >= 0 {
			partners[i], partners[open[last]] = open[last], i
			open = open[:last]
		}
	}
	return partners
}
