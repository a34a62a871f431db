package statement

import (
	"slices"

	"dsh-dbhub-live/internal/phrase"
)

// Kind is the lexical class of a token.
type Kind uint8

// The kinds of token.
const (
	NoToken     Kind = iota
	Word             // a keyword or a bare name, in lower case
	Name             // a name that cannot be a keyword: quoted, or after a dot
	Literal          // a string, with its quotes
	Number           // a number
	Variable         // @x
	Placeholder      // ?, :x, $1
	Punct            // any other single character
	marker           // a hint, or an end of a conditional comment: shown to the user, never judged
	Ambiguous        // text that the server might read otherwise than we do
	boundary         // a client's separator: GO, or the custom DELIMITER
)

// Token is a word, a value or a mark. Start and End are its place in the script.
type Token struct {
	Text       string
	Start, End int32
	Kind       Kind
	// condition numbers the version test of the /*! */ comment around the token, from 1.
	condition uint8
	// isInput marks a boundary whose Text is the rows of the COPY before it.
	isInput bool
	// reason says why an ambiguous token makes its statement a write.
	reason *phrase.Phrase
}

// Is reports whether the token is one of these keywords or punctuation marks.
func (t Token) Is(texts ...string) bool {
	return (t.Kind == Word || t.Kind == Punct) && slices.Contains(texts, t.Text)
}

// IsName reports whether the token can name something.
func (t Token) IsName() bool { return t.Kind == Word || t.Kind == Name }

// Tokens is a statement, or a part of one.
type Tokens []Token

// At returns a token of no kind past either end, which spares every look-ahead a bounds check.
func (ts Tokens) At(i int) Token {
	if i < 0 || i >= len(ts) {
		return Token{}
	}
	return ts[i]
}

// From returns the tokens from an index on, which may be past the end.
func (ts Tokens) From(i int) Tokens { return ts[min(i, len(ts)):] }

// Has reports whether any token is one of these keywords or punctuation marks.
func (ts Tokens) Has(words ...string) bool { return ts.Index(words...) >= 0 }

// Index returns the place of the first of these keywords or punctuation marks, or -1.
func (ts Tokens) Index(words ...string) int {
	return slices.IndexFunc(ts, func(t Token) bool { return t.Is(words...) })
}

// HasConditionalComment reports whether any token stands in a /*! */ comment.
func (ts Tokens) HasConditionalComment() bool {
	return slices.ContainsFunc(ts, func(t Token) bool { return t.condition != 0 })
}

// Outermost returns the tokens that stand in no parentheses.
func (ts Tokens) Outermost() Tokens {
	var outer Tokens
	depth := 0
	for _, t := range ts {
		switch {
		case t.Is("("):
			depth++
		case t.Is(")"):
			depth--
		case depth == 0:
			outer = append(outer, t)
		}
	}
	return outer
}

// After returns what follows the first such keyword that stands in no parentheses.
func (ts Tokens) After(keyword string) Tokens {
	outer := ts.Outermost()
	at := outer.Index(keyword)
	if at < 0 {
		return nil
	}
	return ts[slices.Index(ts, outer[at])+1:]
}

// List cuts at the commas that stand in no parentheses.
func (ts Tokens) List() (items []Tokens) {
	from, depth := 0, 0
	for i, t := range ts {
		switch {
		case t.Is("("):
			depth++
		case t.Is(")"):
			depth--
		case t.Is(",") && depth == 0:
			items, from = append(items, ts[from:i]), i+1
		}
	}
	return append(items, ts[from:])
}

// Partners maps the index of each parenthesis to that of the one that it pairs with.
func (ts Tokens) Partners() map[int]int {
	partners := map[int]int{}
	var open []int
	for i, t := range ts {
		if t.Is("(") {
			open = append(open, i)
		} else if last := len(open) - 1; t.Is(")") && last >= 0 {
			partners[i], partners[open[last]] = open[last], i
			open = open[:last]
		}
	}
	return partners
}
