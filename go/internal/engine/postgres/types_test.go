package postgres

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"
)

// The file holds oid, format_type(oid, NULL) and typarray from pg_type, as psql printed them on PostgreSQL 15.
func TestTypeNames(t *testing.T) {
	t.Parallel()
	for line := range strings.Lines(string(golden.Get(t, "types.tsv"))) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		for field, want := range map[string]string{fields[0]: fields[1], fields[2]: fields[1] + "[]"} {
			oid, err := strconv.ParseUint(field, 10, 32)
			assert.NilError(t, err)
			assert.Equal(t, typeName(uint32(oid)), want)
		}
	}
	const firstUserOID = 16384
	assert.Equal(t, typeName(firstUserOID), "")
}

// A number's type is what pg_typeof gives for the same literal. Type 0 leaves the choice to the server.
func TestParameters(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		arg  any
		oid  uint32
		want []byte // nil is NULL
	}{
		{nil, 0, nil},
		{"", 0, []byte{}},
		{`o'b\`, 0, []byte(`o'b\`)},
		{text{nil}, pgtype.TextOID, nil},
		{text{""}, pgtype.TextOID, []byte{}},
		{false, pgtype.BoolOID, []byte("false")},
		{json.Number("2147483647"), pgtype.Int4OID, []byte("2147483647")},
		{json.Number("-2147483648"), pgtype.Int4OID, []byte("-2147483648")},
		{json.Number("2147483648"), pgtype.Int8OID, []byte("2147483648")},
		{json.Number("9223372036854775808"), pgtype.NumericOID, []byte("9223372036854775808")},
		{json.Number("1.0"), pgtype.NumericOID, []byte("1.0")},
		{json.Number("1e3"), pgtype.NumericOID, []byte("1e3")},
		{[]any{}, 0, []byte("{}")},
		{[]any{"a b", `c"d`, `e\f`, "", "NULL", nil, "x,y"}, 0, []byte(`{"a b","c\"d","e\\f","","NULL",NULL,"x,y"}`)},
		{[]any{[]any{"1", json.Number("2")}, []any{"3", nil}}, 0, []byte(`{{"1","2"},{"3",NULL}}`)},
	} {
		types, values := encode([]any{test.arg})
		assert.Equal(t, types[0], test.oid, "%#v", test.arg)
		assert.DeepEqual(t, values[0], test.want)
	}
}

func TestAffectedRows(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		tag          string
		returnedRows bool
		want         int64
	}{
		{"INSERT 0 3", false, 3}, {"UPDATE 0", false, 0}, {"DELETE 2", true, 2}, {"MERGE 4", false, 4},
		{"SELECT 5", true, -1}, {"COPY 5", true, -1}, {"MOVE 5", false, -1}, {"CREATE TABLE", false, -1},
		{"SELECT 5", false, 5}, // CREATE TABLE AS
	} {
		complete := &pgproto3.CommandComplete{CommandTag: []byte(test.tag)}
		assert.Equal(t, affected(complete, test.returnedRows), test.want, test.tag)
	}
}
