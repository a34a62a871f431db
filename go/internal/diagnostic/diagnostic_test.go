package diagnostic

import (
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

func TestTheLogIsAppendedToAndMadePrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "诊断 log")
	assert.NilError(t, os.WriteFile(path, []byte("earlier\n"), 0o644))
	t.Setenv(Variable, path)
	assert.NilError(t, Start())
	slog.Debug("ours", "rows", 3)
	log.Print("a library's")

	text, err := os.ReadFile(path)
	assert.NilError(t, err)
	assert.Check(t, cmp.Regexp(`^earlier\ntime=\S+ level=DEBUG msg=ours pid=\d+ rows=3\n$`, string(text)))
	info, err := os.Stat(path)
	assert.NilError(t, err)
	assert.Equal(t, info.Mode().Perm(), os.FileMode(0o600))
}

func TestTheLogIsOffUnlessAskedFor(t *testing.T) {
	t.Setenv(Variable, "")
	assert.NilError(t, Start())
	assert.Check(t, !slog.Default().Enabled(t.Context(), slog.LevelError))
}

func BenchmarkDebugWhileOff(b *testing.B) {
	b.Setenv(Variable, "")
	assert.NilError(b, Start())
	for b.Loop() {
		slog.Debug("call ended", "operation", "dbhub_execute_sql", "code", "ok")
	}
}
