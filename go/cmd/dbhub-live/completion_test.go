package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// shellUser has the program on PATH, and connections whose names need care in a shell.
func shellUser(t *testing.T, shell string) *user {
	t.Helper()
	if _, err := exec.LookPath(shell); err != nil && (os.Getenv("CI") == "" || shell == "pwsh") {
		t.Skipf("SKIPPED: %s is not on PATH, so its completion script was not run", shell)
	}
	u, bin := newUser(t), t.TempDir()
	must(t, os.Symlink(u.command().Path, filepath.Join(bin, "dbhub-live")))
	must(t, os.WriteFile(filepath.Join(u.workspace, "shop.db"), nil, 0o600))
	for _, name := range []string{"生产库", "my copy"} {
		u.add(name, "shop.db")
	}
	u.env = []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "TERM=dumb", "LC_ALL=C.UTF-8", "XDG_CONFIG_HOME=",
		"XDG_DATA_HOME=", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off"}
	return u
}

func TestTabCompletesInRealShells(t *testing.T) {
	t.Parallel()
	for shell, start := range map[string][2]string{
		"bash": {"bash --norc -i", `eval "$(dbhub-live completion bash)"`},
		"zsh":  {"zsh -f -i", `eval "$(dbhub-live completion zsh)"`},
		"fish": {"fish --no-config -i", "dbhub-live completion fish | source"},
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			u := shellUser(t, shell)
			s := u.open(u.inShell("exec "+start[0], "sh"))
			s.types(start[1] + "; echo is' 'ready\n").awaits("is ready")
			for _, step := range [][2]string{
				{"dbhub-live sea\t生\t--ty\tsch\t\n", "(1 schema)"},
				{"dbhub-live sql m\t'SELECT 6 * 7 AS n' --format=j\t\n", `{"n":42}`},
				{"dbhub-live add --ssh-key sh\t--nonsense\n", "op.db"},
			} {
				s.types(step[0]).awaits(step[1])
			}
			s.types("exit 0\n").ends()
		})
	}
}

func TestPowerShellCompletes(t *testing.T) {
	t.Parallel()
	u := shellUser(t, "pwsh")
	const script = `dbhub-live completion powershell | Out-String | Invoke-Expression
		foreach ($line in 'dbhub-live sea', 'dbhub-live sql ', 'dbhub-live sql "my copy" --format j') {
			(TabExpansion2 $line $line.Length).CompletionMatches.CompletionText -join '|'
		}`
	output, err := u.inShell(`exec pwsh -NoProfile -Command "$0"`, script).CombinedOutput()
	must(t, err)
	equal(t, strings.TrimSpace(string(output)), "search\n生产库|'my copy'\njson")
}
