package source

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
)

// DefaultEnv is the environment of a connection that was given no name.
const DefaultEnv = "default"

const maxEnvUnits = 64

// EnvName returns an environment's name as it is stored.
func EnvName(typed string) (string, error) {
	name := strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, norm.NFC.String(typed)))
	if LooksLikeConnectionString(name) {
		return "", ErrNotAName
	}
	if len(utf16.Encode([]rune(name))) > maxEnvUnits {
		return "", invalid("the environment name is longer than %d characters. Choose a shorter one.", maxEnvUnits)
	}
	return cmp.Or(name, DefaultEnv), nil
}

// LooksLikeConnectionString reports whether text that was given as a name may hold a password, and so must not be
// repeated.
func LooksLikeConnectionString(text string) bool {
	return containsAny(strings.ToLower(text), ":// password= pwd= @tcp( @unix(")
}

// ErrNotAName answers a connection string in the place of a name.
var ErrNotAName = invalid("that is a connection string, and a name is needed. " +
	"The user saves it with dbhub-live add ENV, which reads it from stdin.")

// Handle names a connection to the model. Users keep handles in scripts and
// notes, so the form is fixed, down to the hash over UTF-16 units.
func Handle(title, workspace, env string) string {
	handle := cmp.Or(slug(title), "ws") + "_" + hash(workspace)
	if env == DefaultEnv {
		return handle
	}
	suffix := cmp.Or(slug(env), "env")
	if suffix != env {
		suffix += "-" + hash(env)
	}
	return handle + "_" + suffix
}

// TitleIn returns the title that a workspace's handle was made with, in the form that gives the same handles.
func TitleIn(handle, workspace string) string {
	title, _, _ := strings.Cut(handle, "_"+hash(workspace))
	return title
}

func slug(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r != '_' && (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
}

func hash(text string) string {
	var h uint32
	for _, unit := range utf16.Encode([]rune(text)) {
		h = 31*h + uint32(unit)
	}
	return strconv.FormatUint(uint64(h), 36)
}

// MaxNameBytes bounds what is repeated of a name that somebody gave for a source.
const MaxNameBytes = 200
