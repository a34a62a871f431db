package discover

import (
	"gotest.tools/v3/assert"

	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type files map[string]string

// example is a project, and what is found in it, in order.
type example struct {
	name  string
	files files
	// want has "file name target user:password", with the workspace written as WS.
	want []string
	// problems has "file: a part of the cause".
	problems []string
}

func (f files) create(t testing.TB) string {
	t.Helper()
	workspace := t.TempDir()
	for name, content := range f {
		file := filepath.Join(workspace, name)
		assert.NilError(t, os.MkdirAll(filepath.Dir(file), 0o700))
		assert.NilError(t, os.WriteFile(file, []byte(content), 0o700))
	}
	return workspace
}

func describe(workspace string, result Result) []string {
	var lines []string
	for _, c := range result.Candidates {
		target := c.Target
		target.Database = filepath.ToSlash(strings.Replace(target.Database, workspace, "WS", 1))
		lines = append(
			lines,
			fmt.Sprintf("%s %s %s %s:%s", c.File, c.Name, target, c.Login.User, c.Login.Password),
		)
	}
	return lines
}

func (e example) check(t *testing.T, workspace string, result Result) {
	t.Helper()
	if got := describe(workspace, result); !slices.Equal(got, e.want) {
		t.Errorf("found\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(e.want, "\n  "))
	}
	if !slices.EqualFunc(result.Problems, e.problems, func(problem Problem, want string) bool {
		file, part, _ := strings.Cut(want, ": ")
		return problem.File == file && strings.Contains(problem.Cause.String(), part) &&
			!strings.Contains(problem.Cause.String(), "s3cret")
	}) {
		t.Errorf("problems are %v, want %q", result.Problems, e.problems)
	}
	if result.Truncated {
		t.Error("the result is truncated")
	}
}

func scanEach(t *testing.T, examples []example) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			workspace := e.files.create(t)
			e.check(t, workspace, Scan(t.Context(), workspace))
		})
	}
}
