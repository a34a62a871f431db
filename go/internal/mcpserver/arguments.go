package mcpserver

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

var typeNames = map[reflect.Kind]string{reflect.String: "a string", reflect.Int: "a whole number", reflect.Bool: "true or false"}

// Decode reads an operation's arguments strictly, since DSH does not check them against the schema.
func Decode(raw json.RawMessage, into any) error {
	if len(raw) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil || fault.Is(err, fault.InvalidInput) {
		return err
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return fault.New(fault.InvalidInput, "%s has the wrong type. Give %s.", mismatch.Field, typeNames[mismatch.Type.Kind()])
	}
	switch name, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); {
	case name == `"dsn"`, name == `"password"`:
		return fault.New(fault.InvalidInput, "%s is never accepted: passwords must not go through the chat. Give type, host, port, database and user.", name)
	case unknown:
		return fault.New(fault.InvalidInput, "there is no argument %.80s. Use only those in the tool's schema.", name)
	}
	return fault.New(fault.InvalidInput, "the arguments are not a JSON object. Give them by name.")
}

// checkNotRounded refuses numbers that DSH, which parses arguments into doubles,
// may already have rounded: the query would then match the wrong row.
func checkNotRounded(params statement.Params) error {
	for key := range params {
		if slices.ContainsFunc(params.Scalars(key), mayBeRounded) {
			return fault.New(fault.InvalidInput, "parameter %.64s has more digits than a JSON number keeps. Pass it as a string.", key)
		}
	}
	return nil
}

func mayBeRounded(value any) bool {
	const exactDigits = 15
	number, _ := value.(json.Number)
	float, _ := number.Float64()
	mantissa, _, _ := strings.Cut(string(number), "e")
	digits := strings.TrimLeft(strings.Replace(mantissa, ".", "", 1), "-0")
	return math.Abs(float) >= 1<<53 || float != math.Trunc(float) && len(digits) > exactDigits
}
