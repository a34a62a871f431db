package statement

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"dsh-dbhub-live/internal/fault"
)

// Params holds the values for a call's placeholders: nil, bool, string or json.Number.
// Those given by position are named "1", "2" and so on.
type Params map[string]any

// UnmarshalJSON reads an array or an object, keeping numbers as they were written.
func (p *Params) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		return fault.New(fault.InvalidInput, "params is not valid JSON. Give an array for ?, or an object for :name.")
	}
	*p = Params{}
	switch values := decoded.(type) {
	case nil:
	case []any:
		for i, value := range values {
			(*p)[strconv.Itoa(i+1)] = value
		}
	case map[string]any:
		for key, value := range values {
			(*p)[strings.TrimLeft(key, ":@$")] = value
		}
	default:
		return fault.New(fault.InvalidInput, "params has the wrong type. Give an array for ?, or an object for :name.")
	}
	for key, value := range *p {
		switch value.(type) {
		case []any, map[string]any:
			return fault.New(fault.InvalidInput, "parameter %.64s is an array or an object. Give a string, a number, a boolean or null; write JSON as a string.", key)
		}
	}
	return nil
}

// binder hands out a call's parameters, in order across its statements.
type binder struct {
	*Dialect
	params        Params
	used          map[string]bool
	questionMarks int
	// questionMarksBind is false where ? is PostgreSQL's JSON operator.
	questionMarksBind bool
}

func (d *Dialect) bind(script []*Statement, params Params) error {
	b := binder{Dialect: d, params: params, used: map[string]bool{}, questionMarksBind: true}
	if d.questionOperator {
		_, byPosition := params["1"]
		b.questionMarksBind = byPosition && !slices.ContainsFunc(script, func(st *Statement) bool {
			return slices.ContainsFunc(st.code, func(t token) bool { return t.kind == placeholder && t.text[0] == '$' })
		})
	}
	for _, st := range script {
		if err := b.rewrite(st); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(params)) {
		if !b.used[key] {
			return fault.New(fault.InvalidInput, "parameter %.64s has no placeholder in the SQL. Use ? with an array or :name with an object, outside quotes.", key)
		}
	}
	return nil
}

// rewrite sets the statement's SQL and Args.
func (b *binder) rewrite(st *Statement) error {
	var sql strings.Builder
	numbers := map[string]int{}
	copied, brackets := st.start, 0
	for _, t := range st.code {
		switch {
		case t.is("["):
			brackets++
		case t.is("]"):
			brackets--
		}
		key := b.key(t)
		value, given := b.params[key]
		if !given {
			// Otherwise it is a variable, an array slice, or a parameter of the routine being defined.
			if key != "" && t.kind == placeholder && brackets == 0 && !st.code[0].is("create", "alter", "prepare") {
				return fault.New(fault.InvalidInput, "placeholder %.64s has no value. Give parameter %.64s in params; where ? is an operator too, use :name.", t.text, key)
			}
			continue
		}
		b.used[key] = true
		if numbers[key] == 0 || b.placeholderPrefix == "" {
			st.Args = append(st.Args, value)
			numbers[key] = len(st.Args)
		}
		sql.WriteString(st.script[copied:t.start])
		sql.WriteString(b.native(st.script, t, numbers[key], value))
		copied = t.end
	}
	if b.maxParameters > 0 && len(st.Args) > b.maxParameters {
		return fault.New(fault.InvalidInput, "a statement has %d parameters, and the database takes at most %d. Split it into several.",
			len(st.Args), b.maxParameters)
	}
	sql.WriteString(st.script[copied:st.end])
	st.SQL = strings.Trim(sql.String(), " \t\r\n")
	return nil
}

// key returns the name of the parameter that a token may stand for.
func (b *binder) key(t token) string {
	switch {
	case t.kind == variable && b.batches && len(t.text) > 2 && t.text[1] == 'p' && skipDigits(t.text, 2) == len(t.text):
		if _, named := b.params[t.text[1:]]; !named {
			return t.text[2:]
		}
		return t.text[1:]
	case t.kind == variable && b.variableParameters:
		return t.text[1:]
	case t.kind != placeholder, t.text[0] == '?' && !b.questionMarksBind:
		return ""
	case t.text == "?":
		b.questionMarks++
		return strconv.Itoa(b.questionMarks)
	case t.text[0] == '?':
		number, _ := strconv.Atoi(t.text[1:])
		b.questionMarks = max(b.questionMarks, number) // a bare ? comes after the highest so far
	}
	return t.text[1:]
}

// native spells a placeholder in the engine's style, kept apart from a word that it touches.
func (b *binder) native(sql string, t token, number int, value any) string {
	text := "?"
	if b.placeholderPrefix != "" {
		text = b.placeholderPrefix + strconv.Itoa(number)
	}
	if scale, isDecimal := decimalScale(value); isDecimal && b.castsDecimals {
		text = fmt.Sprintf("CAST(? AS DECIMAL(65, %d))", scale)
	}
	if t.start > 0 && isWordByte(sql[t.start-1]) {
		text = " " + text
	}
	if isWordByte(byteAt(sql, int(t.end))) {
		text += " "
	}
	return text
}

// decimalScale returns the decimal places of a number that is no 64-bit integer and that a DECIMAL can hold.
func decimalScale(value any) (scale int, isDecimal bool) {
	const mostDigits, mostPlaces = 65, 30
	number, _ := value.(json.Number)
	_, errSigned := number.Int64()
	_, errUnsigned := strconv.ParseUint(string(number), 10, 64)
	exact, err := decimal.NewFromString(string(number))
	if errSigned == nil || errUnsigned == nil || err != nil {
		return 0, false
	}
	exponent := int(exact.Exponent())
	return max(-exponent, 0), -exponent <= mostPlaces && exact.NumDigits()+max(exponent, 0) <= mostDigits
}
