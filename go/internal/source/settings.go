package source

import (
	"iter"
	"net/url"
	"strings"
)

// Options are what a connection string says about its sessions, beyond where it leads.
type Options struct {
	// Charset and Collation are those of a MySQL session that does not use utf8mb4 as the server gives it.
	// Charset is latin1 or empty, and Collation always belongs to the session's character set.
	Charset   string `json:"charset,omitempty"`
	Collation string `json:"collation,omitempty"`
	// Immutable promises SQLite that nothing changes the file.
	Immutable bool `json:"immutable,omitempty"`
	// Settings are the server's variables, or SQLite's pragmas, that each session starts with.
	// They are stored in clear. No value holds a quote or a backslash.
	Settings Settings `json:"settings,omitempty"`

	// ReadOnly means that the string asks for a read-only connection. It is stored as the connection's access.
	ReadOnly bool `json:"-"`
	// Ignored is for whoever adds the connection.
	Ignored Ignored `json:"-"`
}

// Settings is a list of names and values, encoded as a URL's query so that a Target stays comparable.
type Settings string

// With returns the list with one more setting at its end.
func (s Settings) With(name, value string) Settings {
	return Settings(strings.TrimPrefix(string(s)+"&"+url.QueryEscape(name)+"="+url.QueryEscape(value), "&"))
}

// All yields each name and value, in order.
func (s Settings) All() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for pair := range strings.FieldsFuncSeq(string(s), func(r rune) bool { return r == '&' }) {
			name, value, _ := strings.Cut(pair, "=")
			name, _ = url.QueryUnescape(name)
			value, _ = url.QueryUnescape(value)
			if !yield(name, value) {
				return
			}
		}
	}
}
