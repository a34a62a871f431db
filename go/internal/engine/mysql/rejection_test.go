package mysql

import (
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
)

// The numbers and states are those of the servers' error references.
func TestRejections(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name      string
		number    uint16
		state     string
		code      fault.Code
		isMistake bool
		missing   fault.NameKind
		says      string
	}{
		{"syntax", 1064, "#42000", fault.ExecutionError, true, "", ": Its words (error 1064)."},
		{"no table", 1146, "#42S02", fault.ExecutionError, true, fault.Table, ""},
		{"no column", 1054, "#42S22", fault.ExecutionError, true, fault.Column, ""},
		{"out of range", 1264, "#22003", fault.ExecutionError, true, "", ""},
		{"ambiguous name", 1052, "#23000", fault.ExecutionError, true, "", ""},
		{"duplicate key", 1062, "#23000", fault.ExecutionError, false, "", ""},
		{"no state", 1105, "", fault.ExecutionError, false, "", ": Its words (error 1105)."},
		{"denied", 1142, "#42000", fault.ExecutionError, false, "", engine.AskForPermission.String()},
		{"deadlock", 1213, "#40001", fault.ExecutionError, false, "", engine.TryAgain.String()},
		{"in a transaction", 1568, "#25001", fault.ExecutionError, false, "", engine.CommitFirst.String()},
		{"read-only", 1792, "#25006", fault.ReadOnlyViolation, false, "", ""},
		{"lock wait", 1205, "#HY000", fault.LockTimeout, false, "", engine.WaitForLock.String()},
		{"MySQL's time limit", 3024, "#HY000", fault.Timeout, false, "", ""},
		{"MariaDB's time limit", 1969, "#70100", fault.Timeout, false, "", ""},
		{"query killed", 1317, "#70100", fault.Timeout, false, "", ""},
		{"session killed", 1927, "#70100", fault.SourceUnreachable, false, "", ""},
		{"shutdown", 1053, "#08S01", fault.SourceUnreachable, false, "", ""},
	} {
		start := []byte{0xFF, byte(test.number), byte(test.number >> 8)}
		c, socket := replaying(framed(string(start) + test.state + "Its words"))
		err := c.exec("SELECT 1")
		assert.ErrorContains(t, err, test.says, test.name)
		got := fault.From(err)
		assert.Equal(t, got.Code, test.code, test.name)
		assert.Equal(t, got.IsMistake, test.isMistake, test.name)
		assert.Equal(t, got.Missing.Kind, test.missing, test.name)
		assert.Equal(t, socket.closed, test.code == fault.SourceUnreachable, test.name)
	}
}
