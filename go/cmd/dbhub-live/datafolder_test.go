package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// disk is a small file system of a test's own, which can be full or read-only even for root.
type disk struct {
	t *testing.T
	// holder keeps the mount namespace alive.
	holder, mountPoint string
}

// moveToOwnDisk gives the user an empty DSH home on a new disk.
func (u *user) moveToOwnDisk() disk {
	u.t.Helper()
	if child(u.t, patience, "unshare", "--mount", "true").Run() != nil {
		if os.Getenv("CI") != "" {
			u.t.Fatal("a disk of the test's own needs root on Linux")
		}
		u.t.Skip("SKIPPED: a disk of the test's own needs root on Linux")
	}
	mountPoint := u.t.TempDir()
	holder := child(u.t, lifetime, "unshare", "--mount", "--propagation=private", "sh", "-ec",
		`mount -n -t tmpfs -o size=256k none "$0"; echo; exec cat`, mountPoint)
	stdin, errIn := holder.StdinPipe()
	stdout, errOut := holder.StdoutPipe()
	must(u.t, errors.Join(errIn, errOut, holder.Start()))
	u.t.Cleanup(func() { must(u.t, errors.Join(stdin.Close(), holder.Wait())) })
	_, err := stdout.Read(make([]byte, 1))
	must(u.t, err)
	d := disk{u.t, fmt.Sprint(holder.Process.Pid), mountPoint}
	u.home = d.path("home")
	return d
}

// path reaches into the disk from outside its namespace.
func (d disk) path(name string) string {
	return filepath.Join("/proc", d.holder, "root", d.mountPoint, name)
}

func (d disk) remount(mode string) {
	d.t.Helper()
	must(d.t, child(d.t, patience, "nsenter", "--mount", "--target", d.holder, "mount", "-n", "-o", "remount,"+mode,
		d.mountPoint).Run())
}

func (d disk) fill() {
	d.t.Helper()
	if err := os.WriteFile(d.path("ballast"), make([]byte, 1<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatalf("the disk is not full: %v", err)
	}
}

func TestADataFolderThatTakesNoWritesStillServesReads(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		spoil, mend func(disk)
		cause       string
	}{
		"full":      {disk.fill, func(d disk) { must(d.t, os.Remove(d.path("ballast"))) }, "no space left"},
		"read-only": {func(d disk) { d.remount("ro") }, func(d disk) { d.remount("rw") }, "read-only file system"},
	} {
		t.Run(name, func(t *testing.T) {
			db, u := testdb.New(t, postgres), newUser(t)
			d := u.moveToOwnDisk()
			u.add("db", db.URL(), "--access", "write")
			running, stored := u.mcp(nil), u.stored()
			running.sql(itemsProbe).ok()

			test.spoil(d)
			// A full disk still has the rest of the log's last block, which these use up.
			for range 40 {
				running.sql(itemsProbe).ok("[3,60]")
			}
			for _, c := range []*client{running, u.mcp(nil)} {
				c.sql(itemsProbe).ok("[3,60]", "\nnote: This call is not in the audit log", test.cause)
				c.call("dbhub_search_objects", object{"source": "db", "object_type": "table"}).ok("items", "not in the audit log")
				c.sql("SELECT nope").fails("EXECUTION_ERROR", "not in the audit log")
				c.sql("UPDATE items SET qty = 0").fails("AUDIT_FAILED", test.cause)
				c.sql(itemsProbe, "export", "csv").fails("EXPORT_FAILED", test.cause)
				c.call("dbhub_configure", object{"env": "db", "readOnly": true}).fails("STORE_ERROR", test.cause)
			}
			u.run("", "sql", "db", itemsProbe).ok("[3,60]", "not in the audit log")
			u.run(db.URL(), "add", "other").fails("STORE_ERROR", test.cause)
			u.run("", "remove", "db").fails("STORE_ERROR", test.cause)
			u.run("", "audit").ok(itemsProbe)
			u.run("", "doctor").has(test.cause)
			equal(t, db.Native(t, itemsProbe), itemsAtFirst)
			equal(t, u.stored(), stored)
			equal(t, len(u.exports()), 0)

			test.mend(d)
			running.sql("UPDATE items SET qty = 0").ok("committed")
			log, err := os.ReadFile(u.dataFile("audit.jsonl"))
			must(t, err)
			equal(t, len(u.audit()), strings.Count(string(log), "\n"))
		})
	}
}

func TestARunningProcessFollowsItsStoreThroughLossAndRepair(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	u := connected(t, db, source.Write)
	c, stored := u.mcp(nil), u.stored()
	hangsUp := func() { eventually(t, "the session ends", func() bool { return sessions(t, db) == "0" }) }
	c.sql(itemsProbe).ok()

	torn := stored[:len(stored)/2]
	u.write(u.dataFile("connections.json"), torn)
	c.sql("DELETE FROM orders").fails("STORE_ERROR", "left as it is")
	c.call("dbhub_list_sources", object{}).fails("STORE_ERROR")
	u.run(db.URL(), "add", "other").fails("STORE_ERROR")
	u.run("", "doctor").has("cannot be read")
	equal(t, u.stored(), torn)
	hangsUp()
	u.write(u.dataFile("connections.json"), stored)
	c.sql(itemsProbe).ok("[3,60]")

	must(t, os.RemoveAll(u.home))
	hangsUp()
	c.sql(itemsProbe).fails("UNKNOWN_SOURCE")
	u.add("db", db.URL(), "--access", "write") // under a new key
	c.sql("DELETE FROM orders").ok("committed")
	equal(t, len(u.audit("--kind", "write")), 1)
}
