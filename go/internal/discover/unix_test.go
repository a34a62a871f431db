//go:build unix

package discover

import (
	"time"

	"gotest.tools/v3/assert"

	"context"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestNothingOutsideTheWorkspaceIsRead(t *testing.T) {
	t.Parallel()
	outside := files{
		".env": "DSN=mysql://u:s3cret@a/a\nMYSQL_ROOT_PASSWORD=s3cret",
		"a.db": sqliteHeader,
	}.create(
		t,
	)
	relative := "../" + filepath.Base(outside)
	workspace := files{
		"shared/settings": "DSN=mysql://b/b",
		"compose.yml": "services: {db: {image: mysql, ports: ['3306:3306'], env_file: [" + outside + "/.env, " +
			"" + relative + "/.env, linked/.env]}}",
	}.create(t)
	for link, target := range map[string]string{
		".env": relative + "/.env", "absolute.env": outside + "/.env", "a.db": relative + "/a.db", "linked": relative,
		"loop": ".", "inside.env": "shared/settings",
	} {
		assert.NilError(t, os.Symlink(target, filepath.Join(workspace, link)))
	}
	example{
		want: []string{
			"inside.env DSN mysql://b:3306/b :",
			"compose.yml db mysql://127.0.0.1:3306/ root:",
		},
		problems: []string{
			".env: inside the workspace",
			"absolute.env: inside the workspace",
			"compose.yml: outside the workspace",
		},
	}.check(t, workspace, Scan(t.Context(), workspace))
	example{
		problems: []string{".env: inside the workspace"},
	}.check(
		t,
		workspace,
		Automatic(workspace),
	)
}

func TestAPipeIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	workspace := t.TempDir()
	for _, name := range []string{".env", "a.db"} {
		assert.NilError(t, syscall.Mkfifo(filepath.Join(workspace, name), 0o600))
	}
	example{problems: []string{".env: pipe"}}.check(t, workspace, Scan(t.Context(), workspace))
}

func installMise(t *testing.T, script string) {
	t.Setenv("PATH", files{"mise": "#!/bin/sh\n" + script}.create(t)+":/usr/bin:/bin")
}

func TestMiseGivesOnlyTheProjectsVariables(t *testing.T) {
	t.Setenv("PW", "s3cret")
	installMise(t, `[ "$*" = "env --json-extended" ] && cat - && cat <<EOF
{"DB_HOST": {"value": "db", "source": "$PWD/mise.toml"}, "DB_NAME": {"value": "shop", "source": "$PWD/mise.toml"},
 "DB_PASSWORD": {"value": "pw$PW", "source": "$PWD/secrets.sh"},
 "DSN": {"value": "mysql://global/global", "source": "$0"}, "DB_USER": {"value": "inherited"}}
EOF`)
	workspace := files{"mise.toml": "", "secrets.sh": ""}.create(t)
	example{
		want: []string{"mise.toml DB_* mysql://db:3306/shop :pw"},
	}.check(
		t,
		workspace,
		Mise(t.Context(), workspace),
	)
}

func TestMiseSaysWhyItGaveNothing(t *testing.T) {
	workspace := files{".mise.toml": ""}.create(t)
	for _, script := range []string{"echo s3cret >&2; exit 1", "echo s3cret", "yes '['"} {
		installMise(t, script)
		example{
			problems: []string{".mise.toml: mise trust"},
		}.check(
			t,
			workspace,
			Mise(t.Context(), workspace),
		)
	}
	t.Setenv("PATH", t.TempDir())
	example{
		problems: []string{".mise.toml: not on PATH"},
	}.check(
		t,
		workspace,
		Mise(t.Context(), workspace),
	)
}

func TestCancellingMiseEndsItsScripts(t *testing.T) {
	installMise(t, "sleep 3600 >pipe & wait")
	workspace := files{"mise.toml": ""}.create(t)
	assert.NilError(t, syscall.Mkfifo(filepath.Join(workspace, "pipe"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan Result, 1)
	go func() { result <- Mise(ctx, workspace) }()

	// The pipe opens once the script runs, and ends once the script is gone.
	defer time.AfterFunc(time.Minute, func() { panic("the script never started, or never ended") }).
		Stop()
	pipe, err := os.Open(filepath.Join(workspace, "pipe"))
	assert.NilError(t, err)
	defer pipe.Close()
	cancel()
	_, err = io.ReadAll(pipe)
	assert.NilError(t, err)
	if got := <-result; !got.Truncated || len(got.Problems) != 1 {
		t.Errorf("the result is %+v", got)
	}
}

func TestOnlyMiseRunsMise(t *testing.T) {
	installMise(t, `touch "$0.ran"`)
	workspace := files{".config/mise/config.toml": "[env]\n_.source = 'x.sh'"}.create(t)
	if !HasMise(workspace) || HasMise(t.TempDir()) {
		t.Error("HasMise does not tell the two workspaces apart")
	}
	Automatic(workspace)
	Scan(t.Context(), workspace)
	if _, err := os.Stat(filepath.SplitList(os.Getenv("PATH"))[0] + "/mise.ran"); err == nil {
		t.Error("mise was run")
	}
}
