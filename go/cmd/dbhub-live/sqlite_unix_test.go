//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"dsh-dbhub-live/internal/testdb"
)

// unprivileged returns a folder that anyone may enter, and a way to run the program as a user whom permissions bind.
func unprivileged(t *testing.T) (dir string, run func(stdin string, args ...string) reply) {
	t.Helper()
	dir = t.TempDir()
	must(t, os.Chmod(filepath.Dir(dir), 0o755))
	must(t, os.Chmod(dir, 0o777))
	self, err := os.Executable()
	must(t, err)
	program, err := os.ReadFile(self) // the original's folder is closed to others
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "program"), program, 0o755))
	u := &user{t: t, home: filepath.Join(dir, "home"), workspace: dir}
	return dir, func(stdin string, args ...string) reply {
		command := u.command(args...)
		command.Path, command.Stdin = filepath.Join(dir, "program"), strings.NewReader(stdin)
		if os.Getuid() == 0 {
			const nobody = 65534
			command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		output, err := command.CombinedOutput()
		return reply{t, string(output), err != nil}
	}
}

func TestSQLiteInAReadOnlyFolder(t *testing.T) {
	dir, run := unprivileged(t)
	db, folder := testdb.New(t, sqlite), filepath.Join(dir, "read only #1")
	must(t, os.Mkdir(folder, 0o755))
	place := func(name string, mode os.FileMode) string {
		content, err := os.ReadFile(db.Target.Database)
		must(t, err)
		path := filepath.Join(folder, name)
		must(t, os.WriteFile(path, content, mode))
		must(t, os.Chmod(path, mode))
		return path
	}
	closed, open, secret := place("closed.db", 0o444), place("open.db", 0o666), place("secret.db", 0)
	db.Native(t, "PRAGMA journal_mode = wal")
	wal := place("wal.db", 0o444)
	must(t, os.Chmod(folder, 0o555))
	t.Cleanup(func() { _ = os.Chmod(folder, 0o755) })

	run(wal, "add", "wal").fails("SOURCE_UNREACHABLE", "WAL mode", "immutable=1")
	run("file:"+strings.NewReplacer(" ", "%20", "#", "%23").Replace(wal)+"?immutable=1", "add", "wal").ok()
	run("", "sql", "wal", itemsProbe).ok("[3,60]")

	run(secret, "add", "secret").fails("SOURCE_UNREACHABLE", "permissions")
	for path, says := range map[string]string{closed: "no permission to write to the file",
		open: "permission to write to the folder"} {
		name := strings.TrimSuffix(filepath.Base(path), ".db")
		run(path, "add", name, "--access", "write").ok()
		run("", "sql", name, "UPDATE items SET qty = 0").fails("EXECUTION_ERROR", says)
	}
}
