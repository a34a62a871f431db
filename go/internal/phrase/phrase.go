// Package phrase holds what we have to say as data, so that each door can word it for its own reader.
//
// A phrase is a format and its fields. The format is written as the model should read it, and is also the key under
// which package words keeps a person's wording and the Chinese one. So a format must be a constant, and any part of
// a sentence that is ours must be a phrase too: a field that is a string is shown as it is, in every language.
package phrase

import (
	"fmt"
	"slices"
	"strings"
)

// Phrase is a sentence, or part of one, that has not been worded yet. Its zero value says nothing.
type Phrase struct {
	format string
	fields []any
	// isClause drops the full stop at its end.
	isClause bool
}

// Speaker is a value that is shown as a phrase, such as a coded error.
type Speaker interface{ Phrase() Phrase }

// Quote is a field that a server or a driver wrote. It may name the login.
type Quote string

// New returns a phrase. A field that is a Speaker is worded for the same reader.
func New(format string, fields ...any) Phrase {
	if false {
		_ = fmt.Sprintf(format, fields...) // lets go vet check each call
	}
	return Phrase{format: format, fields: fields}
}

// Plain returns text that reads the same to everybody, such as a name.
func Plain(text string) Phrase {
	if text == "" {
		return Phrase{}
	}
	return Phrase{format: "%s", fields: []any{text}}
}

// Count returns a number with its noun, which is given in the singular.
func Count[N int | int64](n N, noun string) Phrase {
	switch {
	case n == 1:
		return Phrase{format: "%d " + noun, fields: []any{n}}
	case strings.HasSuffix(noun, "x"):
		return Phrase{format: "%d " + noun + "es", fields: []any{n}}
	}
	return Phrase{format: "%d " + noun + "s", fields: []any{n}}
}

// Join puts a separator between the parts that are not empty. The separator has no percent sign.
func Join(separator string, parts ...Phrase) Phrase {
	var fields []any
	for _, part := range parts {
		if !part.IsZero() {
			fields = append(fields, part)
		}
	}
	return Phrase{format: strings.Join(slices.Repeat([]string{"%s"}, len(fields)), separator), fields: fields}
}

// Some lists the first few, and counts the rest.
func Some(all []Phrase, most int) Phrase {
	if len(all) > most {
		return New("%s and %d more", Join(", ", all[:most]...), len(all)-most)
	}
	return Join(", ", all...)
}

// IsZero reports whether the phrase says nothing.
func (p Phrase) IsZero() bool { return p.format == "" }

// Phrase implements Speaker.
func (p Phrase) Phrase() Phrase { return p }

// String words the phrase for the model.
func (p Phrase) String() string {
	return p.Word(func(format string) string { return format })
}

// Word fills in the format that wording gives for the phrase's own.
func (p Phrase) Word(wording func(format string) string) string {
	fields := slices.Clone(p.fields)
	for i, field := range fields {
		if speaker, ok := field.(Speaker); ok {
			fields[i] = speaker.Phrase().Word(wording)
		}
	}
	text := fmt.Sprintf(wording(p.format), fields...)
	if p.isClause {
		return strings.TrimSuffix(strings.TrimSuffix(text, "."), "。")
	}
	return text
}

// WithoutFullStop returns a sentence for use inside another.
func (p Phrase) WithoutFullStop() Phrase {
	p.isClause = true
	return p
}

// Scrubbed returns the phrase with each quote, at any depth, replaced by what scrub makes of it.
func (p Phrase) Scrubbed(scrub func(string) string) Phrase {
	p.fields = slices.Clone(p.fields)
	for i, field := range p.fields {
		switch value := field.(type) {
		case Quote:
			p.fields[i] = scrub(string(value))
		case Speaker:
			p.fields[i] = value.Phrase().Scrubbed(scrub)
		}
	}
	return p
}
