package statement

import (
	"slices"
	"strings"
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
	doubt            // text that the server might read otherwise than we do; text says why
	boundary         // a client's separator: GO, or the custom DELIMITER
)

type token struct {
	text       string
	start, end int32
	kind       kind
	// condition numbers the version test of the /*! */ comment around the token, from 1.
	condition uint8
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

func (ts tokens) has(words ...string) bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.is(words...) })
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

// sequences is a set of keyword sequences, by first word. In a sequence, * stands
// for any token and @ for any variable.
type sequences map[string][][]string

// sequencesOf reads a list separated by commas or line breaks.
func sequencesOf(list string) sequences {
	set := sequences{}
	for sequence := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == '\n' }) {
		if words := strings.Fields(sequence); len(words) > 0 {
			set[words[0]] = append(set[words[0]], words)
		}
	}
	return set
}

// match returns the sequence that ts starts with, or nil.
func (p sequences) match(ts tokens) []string {
	if ts.at(0).kind != word {
		return nil
	}
next:
	for _, sequence := range p[ts[0].text] {
		for i, want := range sequence {
			t := ts.at(i)
			if !t.is(want) && (want != "*" || t.kind == none) && (want != "@" || t.kind != variable) {
				continue next
			}
		}
		return sequence
	}
	return nil
}

func (p sequences) starts(ts tokens) bool { return p.match(ts) != nil }

func (p sequences) anywhere(ts tokens) bool {
	for i := range ts {
		if p.starts(ts[i:]) {
			return true
		}
	}
	return false
}

// mentioned is anywhere, but a sequence of one word also fits that name after a dot, or that system variable.
func (p sequences) mentioned(ts tokens) bool {
	return p.anywhere(ts) || slices.ContainsFunc(ts, func(t token) bool {
		return (t.kind == name || t.kind == variable) && slices.ContainsFunc(p[settingName(t)], func(sequence []string) bool { return len(sequence) == 1 })
	})
}

// names is a list of lower-case names separated by white space. A trailing * makes one a prefix.
type names []string

func (n names) has(name string) bool {
	return slices.ContainsFunc(n, func(entry string) bool {
		prefix, isPrefix := strings.CutSuffix(entry, "*")
		return name == entry || isPrefix && strings.HasPrefix(name, prefix)
	})
}
