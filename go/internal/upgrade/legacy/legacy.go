// Package legacy reads the files of dsh-dbhub-live 2.x to 6.x. It never writes
// them, because another profile may still run such a version.
package legacy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

const (
	credentialsFile = "credentials.json"
	preferencesFile = "prefs.json"
	// tomlFile was written for DBHub until 4.0, from the rows of credentialsFile.
	tomlFile = "dbhub.toml"
)

// Found is what the old files hold.
type Found struct {
	// Rows are in display order.
	Rows []Row
	// Problems say what could not be read, and hold no secret.
	Problems    []phrase.Phrase
	Preferences source.Preferences
}

// Row is one old connection.
type Row struct {
	Connection source.Connection
	// Login lacks the secrets that Refs name.
	Login source.Login
	Refs  Refs
	// Aliases has the handle of 5.2, where that differs and fits no other row.
	Aliases []string
}

// Read returns what the old files in the data folder hold, or nil if there are
// none. A credentials.json that cannot be parsed is an error.
func Read(dir string) (*Found, error) {
	path := filepath.Join(dir, credentialsFile)
	var workspaces members
	err := readJSON(path, &workspaces)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.StoreError, "%s, from an earlier version, cannot be read (%v) and was left as it is. "+
			"Repair it, or move it away to start afresh.", path, cause(err))
	}
	found := &Found{}
	if hasPreferences := found.readPreferences(dir); err != nil && !hasPreferences {
		return nil, nil
	}
	found.readWorkspaces(dir, workspaces)
	return found, nil
}

func (f *Found) report(format string, args ...any) {
	f.Problems = append(f.Problems, phrase.New(format, args...))
}

// unreadable is an error whose text goes into a longer sentence, through cause.
func unreadable(format string, fields ...any) error {
	return fault.New(fault.StoreError, format, fields...)
}

// cause is an error's text without its code.
func cause(err error) phrase.Phrase { return fault.From(err).Text }

// readJSON fails in its own words, because those of encoding/json quote the file.
func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return err
	}
	// encoding/json would put U+FFFD in a password without a word.
	if !utf8.Valid(data) {
		return unreadable("it is not saved as UTF-8")
	}
	err = json.Unmarshal(data, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return unreadable("line %d is not valid JSON", 1+bytes.Count(data[:syntax.Offset], []byte("\n")))
	}
	if err != nil {
		return unreadable("it is not a JSON object of the expected shape")
	}
	return nil
}

// members is a JSON object in the order of the file.
type members []member

type member struct {
	name  string
	value json.RawMessage
}

func (m *members) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return errors.New("not an object")
	}
	for decoder.More() {
		name, err := decoder.Token()
		next := member{name: fmt.Sprint(name)}
		if err := errors.Join(err, decoder.Decode(&next.value)); err != nil {
			return err
		}
		*m = append(*m, next)
	}
	return nil
}
