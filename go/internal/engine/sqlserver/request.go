package sqlserver

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/encoding/unicode"

	"dsh-dbhub-live/internal/fault"
)

const (
	executeSQL = "sp_executesql"
	// maxPrecision is the most digits in a decimal, and maxSizedText the most characters below nvarchar(max).
	maxPrecision, maxSizedText = 38, 4000
)

// request returns what the driver must be given to run the batch.
//
// It calls sp_executesql itself, because the driver would declare a decimal as
// text, which the server then rounds to the type of whatever it meets.
func (b *batch) request() (sql string, args []driver.NamedValue, err error) {
	if sql = b.SQL; b.wantsID {
		sql += "\n;SELECT SCOPE_IDENTITY() AS " + insertedID
	}
	if len(b.Args) == 0 {
		// Without the space, the driver takes SELECT@@VERSION for a procedure's name, and INSERTBULK for its own command.
		return " " + sql, nil, nil
	}
	declarations := make([]string, len(b.Args))
	for i, arg := range b.Args {
		value, sqlType := typed(arg)
		if sqlType == "" {
			return "", nil, fault.New(fault.ExecutionError, "the number %.64s has more than the %d "+
				"digits that SQL Server can hold.", arg, maxPrecision)
		}
		name := "dbhub" + strconv.Itoa(i+1)
		declarations[i] = "@" + name + " " + sqlType
		args = append(args, driver.NamedValue{Name: name, Value: value})
	}
	// USE, SET, temporary tables and SCOPE_IDENTITY() end with sp_executesql, and so would not cross a GO.
	if !b.IsOnlyBatch() {
		for i, arg := range args {
			declarations[i] += " = " + literal(arg.Value)
		}
		return "DECLARE " + strings.Join(declarations, ", ") + "; " + sql, nil, nil
	}
	return executeSQL, append([]driver.NamedValue{{Value: sql}, {Value: strings.Join(declarations, ", ")}}, args...), nil
}

// literal writes a value that typed returned. Text is in hex, where no character needs escaping.
func literal(value driver.Value) string {
	switch v := value.(type) {
	case nil:
		return "NULL"
	case bool:
		return "'" + strconv.FormatBool(v) + "'"
	case string:
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(v)
		return fmt.Sprintf("CAST(0x%X AS nvarchar(max))", encoded)
	}
	return fmt.Sprint(value)
}

// typed returns an argument as it is sent, and the type to declare it as, if there is one.
func typed(arg any) (value driver.Value, sqlType string) {
	switch v := arg.(type) {
	case bool:
		return v, "bit"
	case json.Number:
		return typedNumber(string(v))
	case string:
		// Counting bytes errs on the safe side: a value too long for its type is silently cut.
		if len(v) > maxSizedText {
			return v, "nvarchar(max)"
		}
	}
	return arg, "nvarchar(4000)"
}

func typedNumber(text string) (value driver.Value, sqlType string) {
	if small, err := strconv.ParseInt(text, 10, 32); err == nil {
		return int32(small), "int"
	}
	if large, err := strconv.ParseInt(text, 10, 64); err == nil {
		return large, "bigint"
	}
	if exact, err := decimal.NewFromString(text); err == nil {
		exponent := int(exact.Exponent())
		scale := max(-exponent, 0)
		digits := len(exact.Abs().Coefficient().String())
		if precision := max(digits+exponent, 0) + scale; precision <= maxPrecision {
			return exact.StringFixed(int32(scale)), fmt.Sprintf("decimal(%d, %d)", precision, scale)
		}
	}
	if strings.ContainsAny(text, "eE") {
		return text, "float" // as the server reads such a literal
	}
	return nil, ""
}
