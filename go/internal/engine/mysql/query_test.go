package mysql

import (
	"encoding/json"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
)

const (
	// varcharColumn defines a column named a.
	varcharColumn = "\x03def\x00\x00\x00\x01a\x00\x0c\x2d\x00\x14\x00\x00\x00\xfd\x00\x00\x00\x00\x00"
	endOfRows     = "\xfe\x00\x00\x02\x00"
)

func TestTheEndOfAStatement(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		stream   string
		omitsEOF bool
		want     outcome
	}{
		"OK": {framed("\x00\x01\xfc\x2c\x01\x03\x00\x05\x00"), false, outcome{affected: 1, insertID: 300, warnings: 5}},
		"EOF has the warnings first": {
			framed("\x01", varcharColumn, endOfRows, "\xfe\x05\x00\x03\x00"), false, outcome{warnings: 5, results: 1}},
		"OK in place of EOF has the status first": {
			framed("\x01", varcharColumn, "\xfe\x00\x00\x03\x00\x05\x00"), true, outcome{warnings: 5, results: 1}},
		"more results follow": {
			framed("\x01", varcharColumn, endOfRows, "\xfe\x00\x00\x0a\x00", "\x00\x07\x00\x03\x00\x00\x00"), false,
			outcome{affected: 7, results: 1}},
	} {
		c, _ := replaying(test.stream)
		c.omitsEOF = test.omitsEOF
		got, err := c.query(request{sink: &engine.Table{}})
		assert.NilError(t, err, name)
		assert.Equal(t, got, test.want, name)
		assert.Equal(t, c.status, uint64(statusInTransaction|statusAutocommit), name)
	}
}

func TestABrokenAnswerDropsTheSession(t *testing.T) {
	t.Parallel()
	const malformed, cutOff = "malformed packet", "EOF"
	start := framed("\x01", varcharColumn, endOfRows)
	for name, test := range map[string]struct{ stream, cause string }{
		"half a header":       {"\x07\x00", cutOff},
		"half a payload":      {"\x07\x00\x00\x01\x00\x00", cutOff},
		"rows without an end": {start + framed("\x01a"), cutOff},
		"empty packet":        {framed(""), malformed},
		"short OK":            {framed("\x00\x01\x00\x02"), malformed},
		"short error":         {framed("\xff\x7a\x04#42"), malformed},
		"short column":        {framed("\x01", varcharColumn[:15]), malformed},
		"short cell":          {start + framed("\x05abc", endOfRows), malformed},
		"request for a file":  {framed("\xfbdata.csv"), "local file"},
	} {
		c, socket := replaying(test.stream)
		_, err := c.rows("SELECT 1")
		assert.ErrorContains(t, err, test.cause, name)
		assert.Assert(t, fault.Is(err, fault.SourceUnreachable) && socket.closed, name)
	}
}

// Each is the end of a COM_STMT_EXECUTE: a bitmap of NULLs, a 1, two bytes of type for each value, and the values.
func TestArguments(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]any{
		"\x00\x01\x01\x00\x01\x00\x01\x00":                 {true, false},
		"\x02\x01\xfe\x00\x06\x00\xfe\x00\x03né\x00":       {"né", nil, ""},
		"\x00\x01\x08\x00\xfe\xff\xff\xff\xff\xff\xff\xff": {json.Number("-2")},
		"\x00\x01\x08\x80\x00\x00\x00\x00\x00\x00\x00\x80": {json.Number("9223372036854775808")},
		"\x00\x01\xfe\x00\x1418446744073709551616":         {json.Number("18446744073709551616")},
		"\x00\x01\xfe\x00\x040.10":                         {json.Number("0.10")},
	} {
		assert.DeepEqual(t, appendArguments(nil, args), []byte(want))
	}
	assert.DeepEqual(t, appendArguments(nil, make([]any, 8))[:2], []byte{0xFF, 1})
	assert.DeepEqual(t, appendArguments(nil, make([]any, 10))[:3], []byte{0xFF, 0x03, 1})
}
