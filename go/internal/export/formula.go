package export

import (
	"bytes"
	"regexp"
	"sync"
	"unicode"
	"unicode/utf8"
)

// isFormula reports whether a spreadsheet might run the text. East Asian Excel takes the full-width signs too.
// The page's Copy has the same rule, and testdata/formulas.json holds both to it.
func isFormula(text []byte) bool {
	switch first, _ := utf8.DecodeRune(bytes.TrimLeftFunc(text, unicode.IsSpace)); first {
	case '=', '@', '＝', '＠':
		return true
	case '+', '-', '＋', '－':
		return !signedValue().Match(text)
	}
	return len(text) > 0 && (text[0] == '\t' || text[0] == '\r')
}

// signedValue matches text that starts with a sign, and yet can name no function, cell or program.
var signedValue = sync.OnceValue(func() *regexp.Regexp {
	const (
		number = `\.?\d[\d., \x{A0}\x{202F}]*(?:[eE][-+]?\d+)?`
		// Letters may only follow the number. Before one, they would make a cell's address.
		amount    = `[-+＋－] ?\p{Sc}? ?` + number + `(?:[\p{Sc}%]|°?\pL{0,3})`
		phone     = `[+＋][\d(][\d ().-]{6,}\d`
		onlySigns = `[-+＋－]+`
	)
	return regexp.MustCompile(`^ *(?:` + amount + `|` + phone + `|` + onlySigns + `) *$`)
})
