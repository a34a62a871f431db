package mysql

import (
	"encoding/json"
	"testing"

	"gotest.tools/v3/assert"
)

func TestOnlyNumbersThatJSONWouldAlterAreSpelledAsSQL(t *testing.T) {
	t.Parallel()
	for text, want := range map[json.Number]string{
		"1": "", "-1.5": "", "2.0": "", "1.50": "1.50", "1e30": "1e30", "0.30000000000000004": "0.30000000000000004e0",
		"12345678901234567890.123": "12345678901234567890.123", "123456789012345678901": "123456789012345678901",
		"19.99": "CAST(19.99 AS DECIMAL(65, 2))",
	} {
		s := speller{typed: map[any]int{json.Number("19.99"): 1}}
		assert.Equal(t, s.number(text), want, text)
	}
}
