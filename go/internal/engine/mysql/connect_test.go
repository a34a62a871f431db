package mysql

import (
	"fmt"
	"slices"
	"testing"

	"gotest.tools/v3/assert"
)

// identified returns a session whose server has described itself so.
func identified(t *testing.T, version, comment, sqlMode string) *conn {
	t.Helper()
	var row []byte
	for _, cell := range []string{"7", version, comment, sqlMode, "host", "0", "/usr/"} {
		row = appendText(row, cell)
	}
	columns := framed("\x07") + framed(slices.Repeat([]string{varcharColumn}, 7)...)
	c, _ := replaying(columns + framed(endOfRows, string(row), endOfRows))
	assert.NilError(t, c.identify())
	return c
}

func TestTheVersionChoosesTheFlavor(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		version, comment string
		flavor           Flavor
		readOnlyVariable string
		isUnguarded      bool
	}{
		{"5.7.20", "conda-forge", FlavorMySQL5, "transaction_read_only", false},
		{"8.4.2", "conda-forge", FlavorMySQL8, "transaction_read_only", false},
		{"10.11.19-MariaDB-0+deb12u1", "Debian 12", FlavorMariaDB, "tx_read_only", false},
		{"11.0.6-MariaDB", "", FlavorMariaDB, "tx_read_only", false},
		{"11.1.2-MariaDB", "", FlavorMariaDB, "transaction_read_only", false},
		{"12.0.2-MariaDB", "", FlavorMariaDB, "transaction_read_only", false},
		{"8.0.11-TiDB-v7.5.0", "", FlavorMySQL8, "transaction_read_only", true},
		{"5.7.99", "Doris version doris-2.1.0", FlavorMySQL5, "transaction_read_only", true},
	} {
		c := identified(t, test.version, test.comment, "")
		assert.Assert(t, c.Dialect().Grammar == grammars[test.flavor](), test.version)
		assert.Equal(t, c.readOnlyVariable, test.readOnlyVariable, test.version)
		assert.Equal(t, c.isUnguarded, test.isUnguarded, test.version)
	}
}

func TestCommandsAreSentAheadOnlyToTheServerItself(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		version, comment, greetedID string
		want                        bool
	}{
		{"5.7.20", "", "7", true}, {"9.6.0", "", "7", true}, {"10.11.19-MariaDB", "", "7", true},
		{"8.4.2", "", "12", false}, {"5.6.51", "", "7", false}, {"10.1.48-MariaDB", "", "7", false},
		{"8.0.11-TiDB-v7.5.0", "", "7", false}, {"8.0.32", "/rdsdbbin/oscar-8.0", "7", false},
	} {
		c := identified(t, test.version, test.comment, "")
		var major, minor int
		_, _ = fmt.Sscanf(test.version, "%d.%d", &major, &minor)
		c.greetedID = test.greetedID
		assert.Equal(t, c.takesPipelines(test.comment, major, minor), test.want, test)
	}
}

func TestTheSQLModeDecidesWhereAStringEnds(t *testing.T) {
	t.Parallel()
	for sqlMode, want := range map[string]struct{ backslashEscapes, doubleQuotedStrings bool }{
		"": {true, true},
		"NO_BACKSLASH_ESCAPES,STRICT_TRANS_TABLES":                    {false, true},
		"REAL_AS_FLOAT,PIPES_AS_CONCAT,ANSI_QUOTES,IGNORE_SPACE,ANSI": {true, false},
	} {
		dialect := identified(t, "8.4.2", "", sqlMode).Dialect()
		assert.Equal(t, dialect.BackslashEscapes, want.backslashEscapes, sqlMode)
		assert.Equal(t, dialect.DoubleQuotedStrings, want.doubleQuotedStrings, sqlMode)
	}
}
