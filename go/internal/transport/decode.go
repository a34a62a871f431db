package transport

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
)

var typeNames = map[reflect.Kind]phrase.Phrase{
	reflect.String: phrase.New("a string"),
	reflect.Int:    phrase.New("a whole number"),
	reflect.Bool:   phrase.New("true or false"),
}

// Decode reads the arguments strictly, since DSH does not check them against the schema.
func (c Call) Decode(into any) error {
	if len(c.Arguments) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(c.Arguments))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil || fault.Is(err, fault.InvalidInput) {
		return err
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return fault.New(fault.InvalidInput, "%s has the wrong type. Give %s.",
			mismatch.Field, typeNames[mismatch.Type.Kind()])
	}
	switch name, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); {
	case name == `"dsn"`, name == `"password"`:
		return fault.New(fault.InvalidInput,
			"%s is never accepted: passwords must not go through the chat. Give type, host, port, database and user.",
			name)
	case unknown:
		return fault.New(fault.InvalidInput, "there is no argument %.80s. Use only those in the tool's schema.", name)
	}
	return fault.New(fault.InvalidInput, "the arguments are not a JSON object. Give them by name.")
}
