package postgres

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Type OIDs.
const (
	oidUnknown = 0
	oidBool    = 16
	oidInt8    = 20
	oidInt2    = 21
	oidInt4    = 23
	oidText    = 25
	oidOID     = 26
	oidFloat4  = 700
	oidFloat8  = 701
	oidNumeric = 1700
)

// text is a string or a null that is typed as text.
type text struct{ value any }

// encode types each value as the same literal would be typed, so a string takes the type that its place needs.
func encode(args []any) (types []uint32, values [][]byte) {
	types, values = make([]uint32, len(args)), make([][]byte, len(args))
	for i, arg := range args {
		switch v := arg.(type) {
		case string:
			types[i], values[i] = oidUnknown, append([]byte{}, v...)
		case []any:
			types[i], values[i] = oidUnknown, []byte(array(v))
		case text:
			if types[i] = oidText; v.value != nil {
				values[i] = fmt.Append([]byte{}, v.value)
			}
		case bool:
			types[i], values[i] = oidBool, strconv.AppendBool(nil, v)
		case json.Number:
			types[i], values[i] = oidNumeric, []byte(v)
			if _, err := strconv.ParseInt(string(v), 10, 32); err == nil {
				types[i] = oidInt4
			} else if _, err := v.Int64(); err == nil {
				types[i] = oidInt8
			}
		}
	}
	return types, values
}

// array spells a list as an array's literal.
func array[T any](items []T) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	spelled := make([]string, len(items))
	for i, item := range items {
		switch v := any(item).(type) {
		case nil:
			spelled[i] = "NULL"
		case []any:
			spelled[i] = array(v)
		default:
			spelled[i] = `"` + escape.Replace(fmt.Sprint(v)) + `"`
		}
	}
	return "{" + strings.Join(spelled, ",") + "}"
}
