package mcpserver

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// checkNotRounded refuses numbers that DSH, which parses arguments into doubles,
// may already have rounded: the query would then match the wrong row.
func checkNotRounded(params statement.Params) error {
	for key := range params {
		if slices.ContainsFunc(params.Scalars(key), mayBeRounded) {
			return fault.New(fault.InvalidInput,
				"parameter %.64s has more digits than a JSON number keeps. Pass it as a string.", key)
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
