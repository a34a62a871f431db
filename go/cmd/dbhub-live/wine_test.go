//go:build wine

// The Windows binary under Wine, against this machine's servers. Wine is not Windows, but it runs the code that only
// Windows builds have, and gives it Windows' paths, locks and file names.

package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// onWindows returns a user whose folders are on drive C, and have spaces and Chinese in their names.
func onWindows(t *testing.T) *user {
	t.Helper()
	dir := filepath.Join(driveC(), "用户 "+rand.Text())
	u := &user{t: t, home: filepath.Join(dir, "张 三"), workspace: filepath.Join(dir, "我的 shop")}
	must(t, os.MkdirAll(u.workspace, 0o700))
	u.program = []string{"wine", os.Getenv("WINE_PROGRAM")}
	u.env = []string{"DSH_HOME=" + windowsPath(u.home), "LC_ALL=C.UTF-8", "WINEDEBUG=-all"}
	return u
}

func driveC() string { return filepath.Join(os.Getenv("WINEPREFIX"), "drive_c") }

func windowsPath(path string) string {
	drive := "Z:"
	if rest, isOnC := strings.CutPrefix(path, driveC()); isOnC {
		drive, path = "C:", rest
	}
	return drive + strings.ReplaceAll(path, "/", `\`)
}

func hostPath(path string) string {
	return driveC() + strings.ReplaceAll(strings.TrimPrefix(path, "C:"), `\`, "/")
}

// eachUnderWine connects a Windows user to each engine, as "db".
func eachUnderWine(t *testing.T, test func(*testing.T, *testdb.Database, *user)) {
	t.Helper()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		u, address := onWindows(t), db.URL()
		if db.Target.Engine == sqlite {
			file := filepath.Join(u.workspace, "订单 #1.db")
			must(t, os.Rename(db.Target.Database, file))
			db.Client[len(db.Client)-1], address = file, windowsPath(file)
		}
		u.add("db", address+"\r", "--access", "write")
		test(t, db, u)
	})
}

func TestWineReadsWritesAndUndoes(t *testing.T) {
	eachUnderWine(t, func(t *testing.T, db *testdb.Database, u *user) {
		c := u.mcp(nil)
		c.sql("SELECT name, '上海' FROM items WHERE id = 1").ok(`["bolt","上海"]`)
		c.call("dbhub_search_objects", object{"source": "db", "object_type": "table"}).ok("items")
		id := c.sql("UPDATE items SET qty = 0").kept()
		equal(t, db.Native(t, itemsProbe), "3\t0")
		u.run("", "changes").ok(id)
		u.run("", "undo", "db", id).ok()
		equal(t, db.Native(t, itemsProbe), itemsAtFirst)
		equal(t, len(u.audit("--outcome", "error")), 0)
	})
}

func TestWineExportsAndLoadsBack(t *testing.T) {
	eachUnderWine(t, func(t *testing.T, db *testdb.Database, u *user) {
		c := u.mcp(nil)
		for _, format := range []string{"csv", "json", "xlsx"} {
			exported := c.sql("SELECT * FROM items", "export", format).ok(windowsPath(u.home)).text
			file := regexp.MustCompile(`C:\\.*\.` + format).FindString(exported)
			_, err := os.Stat(hostPath(file))
			must(t, err)
			db.Native(t, "CREATE TABLE copied AS SELECT * FROM items WHERE 1 = 0")
			// Windows takes a path in any case, and with either slash.
			typed := strings.ReplaceAll(strings.Replace(file, "C:", "c:", 1), `\`, "/")
			c.call("dbhub_execute_sql", object{"source": "db", "into": "copied", "file": typed}).ok()
			equal(t, db.Native(t, "SELECT count(*), sum(qty) FROM copied; DROP TABLE copied"), itemsAtFirst)
		}
		u.write(filepath.Join(u.workspace, "..", "outside.csv"), "id\n9\n")
		c.call("dbhub_execute_sql", object{"source": "db", "into": "items", "file": `..\outside.csv`}).fails("INVALID_INPUT")
	})
}

func TestWineStopsAQuery(t *testing.T) {
	eachUnderWine(t, func(t *testing.T, db *testdb.Database, u *user) {
		c := u.mcp(nil)
		id := c.begin("dbhub_execute_sql", object{"source": "db", "sql": slow.of(db)})
		eventually(t, "the query starts", func() bool { return isBusy(t, db) })
		c.cancel(id)
		c.finish(id).fails("CANCELLED")
		eventually(t, "the query stops", func() bool { return !isBusy(t, db) })
	})
}

func TestWineTunnels(t *testing.T) {
	bastion, db, u := testdb.NewBastion(t, testdb.ByKey), testdb.New(t, postgres), onWindows(t)
	key, err := os.ReadFile(bastion.KeyPath)
	must(t, err)
	bastion.KeyPath = filepath.Join(u.home, "我的 key")
	u.write(bastion.KeyPath, strings.ReplaceAll(string(key), "\n", "\r\n"))
	u.write(u.dataFile("known_hosts"), bastion.KnownHost(t, "ed25519")+"\r\n")
	u.add("db", behind(db).URL(), "--ssh-host", bastion.Route.Host, "--ssh-port", fmt.Sprint(bastion.Route.Port),
		"--ssh-user", bastion.Login.SSHUser, "--ssh-key", windowsPath(bastion.KeyPath))
	u.mcp(nil).sql("SELECT name FROM items").ok("bolt")
}

func TestWineKeepsEveryConnectionThatIsAddedAtOnce(t *testing.T) {
	const adders = 8
	db, u := testdb.New(t, postgres), onWindows(t)
	var adding sync.WaitGroup
	for n := range adders {
		adding.Go(func() { u.run(db.URL(), "add", fmt.Sprint("库", n), "--no-test") })
	}
	adding.Wait()
	for n := range adders {
		u.run("", "sql", fmt.Sprint("库", n), "SELECT 7").ok("[7]")
	}
	equal(t, len(u.audit("--source", "库0", "--outcome", "ok")) > 0, true)
}

func TestWineKnowsAWorkspaceHoweverItIsSpelled(t *testing.T) {
	db, u := testdb.New(t, postgres), onWindows(t)
	u.add("db", db.URL(), "--access", string(source.ReadOnly))
	path := windowsPath(u.workspace)
	for _, spelling := range []string{path + `\`, strings.ToUpper(path), "c" + strings.ReplaceAll(path[1:], `\`, "/")} {
		u.mcp(nil).asDSH(object{"workspace": spelling}).sql("SELECT 7").ok("[7]")
	}
}

// Wine keeps a folder's access list as its mode. Unlike Windows it always adds the parent's, so that one is closed.
func TestWineClosesTheDataFolderToOthers(t *testing.T) {
	u := onWindows(t)
	must(t, os.MkdirAll(u.dataFile(""), 0o700))
	must(t, os.Chmod(u.dataFile(""), 0o777))
	u.run("", "list").ok()
	folder, err := os.Stat(u.dataFile(""))
	must(t, err)
	equal(t, folder.Mode().Perm(), 0o770) // Wine gives the user's own rights to their group too
}
