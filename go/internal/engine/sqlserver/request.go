package sqlserver

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

const (
	executeSQL = "sp_executesql"
	// maxPrecision is the most digits in a decimal, and maxSizedText the most characters below nvarchar(max).
	maxPrecision, maxSizedText = 38, 4000
)

// request returns what the driver must be given to run the statement.
//
// It calls sp_executesql itself, because the driver would declare a decimal as
// text, which the server then rounds to the type of whatever it meets.
func request(st *statement.Statement) (sql string, args []driver.NamedValue, err error) {
	if len(st.Args) == 0 {
		// Without the space, the driver takes SELECT@@VERSION for a procedure's name, and INSERTBULK for its own command.
		return " " + st.SQL, nil, nil
	}
	declarations := make([]string, len(st.Args))
	for i, arg := range st.Args {
		value, sqlType := typed(arg)
		if sqlType == "" {
			return "", nil, engine.Rejected(fault.ExecutionError, fmt.Sprintf("the number %.64s has more than the %d digits that SQL Server can hold", arg, maxPrecision))
		}
		name := "dbhub" + strconv.Itoa(i+1)
		declarations[i] = "@" + name + " " + sqlType
		args = append(args, driver.NamedValue{Name: name, Value: value})
	}
	return executeSQL, append([]driver.NamedValue{{Value: st.SQL}, {Value: strings.Join(declarations, ", ")}}, args...), nil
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
