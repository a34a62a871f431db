package sqlite

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestAWriteKeepsItsLockWhenTheProcessReadsTheFile(t *testing.T) {
	path := file(t, "CREATE TABLE t (a)")
	must(t, open(t, path).Begin(t.Context()))
	_, err := os.ReadFile(path)
	must(t, err)
	output, _ := exec.Command("sqlite3", path, "BEGIN IMMEDIATE").CombinedOutput()
	equal(t, strings.Contains(string(output), "locked"), true)
}
