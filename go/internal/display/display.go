// Package display makes other people's text safe and short enough to show.
package display

import (
	"strconv"
	"strings"
	"unicode"
)

// Visible spells out line breaks and characters that print as nothing or reorder text.
// The brackets tell a real line break from a backslash and an n.
func Visible(text string) string {
	if !strings.ContainsFunc(text, isInvisible) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isInvisible(r) {
			out.WriteString("⟨" + strings.Trim(strconv.QuoteRuneToASCII(r), "'") + "⟩")
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isInvisible(r rune) bool { return !unicode.IsGraphic(r) }

// Shorten cuts text to about maxBytes, on a character boundary, and marks the cut.
func Shorten(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "…"
}
