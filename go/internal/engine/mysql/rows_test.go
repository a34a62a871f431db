package mysql

import (
	"encoding/hex"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
)

// The bytes are what MariaDB 10.11 sent for a prepared statement, and the text is what its own client printed.
func TestBinaryValues(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		typeName string
		kind     engine.Kind
		// definition holds the character set (2 bytes), the width (4), the type (1), the flags (2) and the scale (1).
		definition, value, want string
	}{
		{"tinyint", engine.Number, "3f000400000001000000", "80", "-128"},
		{"tinyint unsigned", engine.Number, "3f000300000001200000", "ff", "255"},
		{"smallint", engine.Number, "3f000600000002000000", "0080", "-32768"},
		{"mediumint", engine.Number, "3f000900000009000000", "000080ff", "-8388608"},
		{"int unsigned", engine.Number, "3f000a00000003200000", "ffffffff", "4294967295"},
		{"bigint", engine.Number, "3f001400000008000000", "0000000000000080", "-9223372036854775808"},
		{"bigint unsigned", engine.Number, "3f001400000008200000", "ffffffffffffffff", "18446744073709551615"},
		{"int unsigned", engine.Number, "3f000500000003600000", "2a000000", "00042"},
		{"int unsigned", engine.Number, "3f000200000003600000", "39300000", "12345"},
		{"year", engine.Number, "3f00040000000d600000", "0000", "0000"},
		{"decimal", engine.Number, "3f0008000000f6000002", "052d312e3530", "-1.50"},
		{"float", engine.Number, "3f000c0000000400001f", "cdcccc3d", "0.1"},
		{"float", engine.Number, "3f000c0000000400001f", "38b49649", "1234570"},
		{"float", engine.Number, "3f000c0000000400001f", "ec78ad60", "1e20"},
		{"float", engine.Number, "3f000700000004000003", "cdcc8c3f", "1.100"},
		{"float", engine.Number, "3f000700000004600002", "0000c03f", "0001.50"},
		{"double", engine.Number, "3f00160000000500001f", "343333333333d33f", "0.30000000000000004"},
		{"double", engine.Number, "3f00160000000500001f", "0000901ec4bcd642", "100000000000000"},
		{"double", engine.Number, "3f00160000000500001f", "00003426f56b0c43", "1e15"},
		{"double", engine.Number, "3f00160000000500001f", "1656e79eaf03d23c", "0.000000000000001"},
		{"double", engine.Number, "3f00160000000500001f", "4d67e2f1059ea53c", "1.5e-16"},
		{"double", engine.Number, "3f000800000005000002", "0000000000000840", "3.00"},
		{"date", engine.Text, "3f000a0000000a800000", "04e807021d", "2024-02-29"},
		{"date", engine.Text, "3f000a0000000a800000", "00", "0000-00-00"},
		{"datetime", engine.Text, "3f00130000000c800000", "04e807021d", "2024-02-29 00:00:00"},
		{"datetime", engine.Text, "3f00170000000c800003", "0be807021d010203409c0000", "2024-02-29 01:02:03.040"},
		{"datetime", engine.Text, "3f001a0000000c800006", "07e807021d010203", "2024-02-29 01:02:03.000000"},
		{"time", engine.Text, "3f000a0000000b800000", "080122000000163b3b", "-838:59:59"},
		{"time", engine.Text, "3f000a0000000b800000", "00", "00:00:00"},
		{"time", engine.Text, "3f00110000000b800006", "0c010000000000000001000000", "-00:00:00.000001"},
		{"varchar", engine.Text, "2d0014000000fd000000", "036ec3a9", "né"},
		{"varbinary", engine.Binary, "3f0005000000fd800000", "0161", "a"},
		{"blob", engine.Binary, "3f00ffff0000fc900000", "0161", "a"},
		{"text", engine.Text, "2d00fcff0300fc100000", "00", ""},
		{"enum", engine.Text, "2d0004000000fe000100", "0161", "a"},
		{"set", engine.Text, "2d0004000000fe000800", "0161", "a"},
		{"bit", engine.Binary, "3f000800000010200000", "0141", "A"},
	} {
		definition, err := hex.DecodeString(test.definition)
		assert.NilError(t, err)
		value, err := hex.DecodeString(test.value)
		assert.NilError(t, err)
		c, rest := readColumn(append(packet("\x03def\x00\x00\x00\x01a\x00\x0c"), definition...)), packet(value)
		assert.Equal(t, string(c.value(&rest)), test.want, test.typeName)
		assert.Equal(t, len(rest), 0, test.want)
		assert.Equal(t, c.Type, test.typeName)
		assert.Equal(t, c.kind, test.kind, test.typeName)
	}
}

func TestOriginLooksPastAliases(t *testing.T) {
	t.Parallel()
	const tinyint = "\x0c\x3f\x00\x04\x00\x00\x00\x01\x00\x00\x00\x00\x00"
	// SELECT c0 AS a FROM db.t AS x
	assert.Equal(t, readColumn(packet("\x03def\x02db\x01x\x01t\x01a\x02c0"+tinyint)).Column,
		engine.Column{Name: "a", Type: "tinyint", Origin: engine.Origin{Schema: "db", Table: "t", Column: "c0"}})
	assert.Equal(t, readColumn(packet("\x03def\x00\x01x\x01t\x01a\x02c0"+tinyint)).Origin, engine.Origin{})
}

// The row is SELECT NULL, 'b', NULL, NULL, NULL, NULL, NULL, ”. Its bitmap of NULLs runs into a second byte.
func TestNullsAndEmptyStrings(t *testing.T) {
	t.Parallel()
	want := []engine.Cell{1: {Kind: engine.Text, Data: []byte("b")}, 7: {Kind: engine.Text, Data: []byte{}}}
	for row, decode := range map[string]func(packet, []column, []engine.Cell){
		"\xfb\x01b\xfb\xfb\xfb\xfb\xfb\x00": textRow,
		"\x00\xf4\x01\x01b\x00":             binaryRow,
	} {
		columns, cells := make([]column, len(want)), make([]engine.Cell, len(want))
		for i := range want {
			columns[i] = readColumn(packet(varcharColumn))
			cells[i] = engine.Cell{Kind: engine.Text, Data: []byte("the row before")}
		}
		decode(packet(row), columns, cells)
		assert.DeepEqual(t, cells, want)
	}
}
