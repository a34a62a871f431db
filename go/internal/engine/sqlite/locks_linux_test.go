package sqlite

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestAWriteKeepsItsLockWhenTheProcessReadsTheFile(t *testing.T) {
	t.Parallel()
	path := file(t, "CREATE TABLE t (a)")
	assert.NilError(t, open(t, path).Begin(t.Context()))
	_, err := os.ReadFile(path)
	assert.NilError(t, err)
	output, err := exec.Command("sqlite3", path, "BEGIN IMMEDIATE").CombinedOutput()
	assert.ErrorContains(t, err, "exit status")
	assert.Assert(t, strings.Contains(string(output), "locked"))
}
