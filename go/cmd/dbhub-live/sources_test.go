package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// withSecrets makes the client a shim whose variables and credentials are these.
func (c *client) withSecrets(host object, secrets map[string]string) *client {
	c.shim = func(q question) object {
		value, isSet := secrets[q.Name]
		switch {
		case q.Name == "":
			return nil
		case q.Kind == "forgetCredential":
			delete(secrets, q.Name)
		case !isSet:
			return object{"action": "decline"}
		}
		return object{"action": "accept", "content": object{"value": value}}
	}
	return c.asDSH(host)
}

func TestPasswordsKeptElsewhere(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	url := strings.Replace(db.URL(), ":"+db.Login.Password, "", 1)
	u := newUser(t)
	u.run(url, "add", "db", "--password-env", "SHOP_PW").fails("SECRET_MISSING", "SHOP_PW")
	u.run(db.URL(), "add", "db", "--password-env", "SHOP_PW").fails("INVALID_INPUT", "only one")
	u.env = []string{"SHOP_PW=" + db.Login.Password}
	u.add("db", url, "--password-env", "SHOP_PW")
	u.add("ref", url, "--password-ref", "SHOP_REF")
	u.run("", "test", "db").ok()
	u.run("", "test", "ref").fails("SECRET_MISSING", "credential service")

	secrets := map[string]string{}
	c := u.mcp(always("")).withSecrets(object{}, secrets)
	for env, name := range map[string]string{"db": "SHOP_PW", "ref": "SHOP_REF"} {
		c.sql("SELECT 1", "source", env).fails("SECRET_MISSING", name)
		secrets[name] = db.Login.Password
		c.sql("SELECT 1", "source", env).ok()
	}
}

func TestDeclaredConnections(t *testing.T) {
	t.Parallel()
	db, file := testdb.New(t, postgres), testdb.New(t, sqlite)
	u := newUser(t)
	u.add("fields", file.URL())
	declared := func(more ...any) object {
		d := facts(db, append([]any{"driver", "postgres", "user", "${ACCOUNT}"}, more...)...)
		delete(d, "env")
		delete(d, "type")
		return d
	}
	config := object{"defaultMaxRows": 2, "updateIntervalDays": 7, "connections": object{
		"fields": declared("passwordEnv", "PW", "access", "read-only", "host", "${HOST}"),
		"url": object{"url": "postgres://${ACCOUNT}:${PW}@" + db.Target.Address() + "/${NAME}",
			"workspace": u.workspace},
		"pairs": object{"url": "host=${HOST} port=" + fmt.Sprint(db.Target.Port) +
			" dbname=${NAME} user=${ACCOUNT} password=${ODD}"},
		"whole":     object{"url": "${WHOLE}", "access": "write"},
		"my-db":     declared(),
		"file":      object{"driver": "sqlite", "database": "./" + filepath.Base(file.Target.Database)},
		"elsewhere": declared("workspace", t.TempDir()),
		"unset":     declared("password", "${NOPE}"),
		"misspelt":  declared("acess", "read-only"),
	}}
	must(t, os.Link(file.Target.Database, filepath.Join(u.workspace, filepath.Base(file.Target.Database))))
	c := u.mcp(always("")).withSecrets(object{"config": config}, map[string]string{
		"ACCOUNT": db.Login.User, "PW": db.Login.Password, "HOST": "127.0.0.1", "NAME": db.Target.Database, "WHOLE": db.URL(),
		"ODD": "a dbname=hunter2", "DSH_SQL_PASSWORD_MY_DB": db.Login.Password,
	})

	for _, name := range []string{"fields", "url", "whole", "my-db", "file"} {
		c.sql("SELECT * FROM items", "source", name).ok("(2 rows; truncated")
	}
	c.sql("DELETE FROM items", "source", "fields").fails("READONLY_VIOLATION")
	c.sql("DELETE FROM flags", "source", "whole").ok("committed")
	c.sql("SELECT 1", "source", "elsewhere").fails("UNKNOWN_SOURCE")
	c.sql("SELECT 1", "source", "pairs").fails("AUTH_FAILED", db.Target.String())
	c.sql("SELECT 1", "source", "unset").fails("SECRET_MISSING", "NOPE")
	c.sql("SELECT 1", "source", "misspelt").fails("INVALID_INPUT", "connections.misspelt", "acess")
	c.call("dbhub_list_sources", nil).ok("declared", `"fields" is hidden`).
		lacks("hunter2", db.Login.User, db.Login.Password)
	for _, change := range []object{{"env": "whole", "readOnly": true}, {"env": "x", "renameFrom": "url"},
		{"env": "url", "type": "sqlite", "host": file.Target.Database}} {
		c.call("dbhub_configure", change).fails("SOURCE_DECLARED")
	}
}

func TestAMistakeInTheConfigBlockIsNamedAndStopsTheTools(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, sqlite)
	u := connected(t, db, source.Write)
	c := u.mcp(nil)
	for cause, config := range map[string]any{
		"enabled has the wrong type, and must be true or false": object{"enabled": "true"},
		`the key "enable" is unknown`:                           object{"enable": false},
		"defaultMaxRows has the wrong type":                     object{"defaultMaxRows": "50"},
		"exportDir has the wrong type":                          object{"exportDir": 5},
		"connections has the wrong type": object{
			"connections": []object{{"url": "mysql://u:hunter2@h"}}},
		"not a mapping": "enabled: false",
	} {
		c.asDSH(object{"config": config})
		c.sql("DELETE FROM items").fails("INVALID_INPUT", "config block", cause).lacks("hunter2")
		c.call("dbhub_list_sources", nil).fails("INVALID_INPUT", cause)
		c.call("dbhub_configure", object{"env": "x", "copyFrom": "db"}).fails("INVALID_INPUT", cause)
	}
	equal(t, db.Native(t, itemsProbe), itemsAtFirst)
	c.asDSH(object{"config": object{"enabled": nil, "connections": nil, "batchConcurrency": 4}}).sql("SELECT 1").ok()

	for cause, mistake := range map[string]object{
		"keepWarm has the wrong type": {"keepWarm": "true"},
		"password has the wrong type": {"password": []string{"hunter2"}},
		"ssh has the wrong type":      {"ssh": "bastion"},
		"ssh.port has the wrong type": {"ssh": object{"port": []int{22}}},
		`the key "hots" is unknown`:   {"ssh": object{"hots": "bastion"}},
		`the key "acess" is unknown`:  {"acess": "read-only"},
	} {
		mistake["url"] = db.URL()
		c.asDSH(object{"config": object{"connections": object{"prod": mistake}}})
		c.sql("SELECT 1", "source", "prod").fails("INVALID_INPUT", "connections.prod", cause).lacks("hunter2")
		c.sql("SELECT 1").ok()
	}
	// The last may have been meant as read-only, so the model gets no other way to its file.
	c.call("dbhub_configure", object{"env": "x", "copyFrom": "db"}).ok("access=read-only")
}

func TestWhoeverAddsAConnectionHearsOfItsOptions(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	url, told := db.URL()+"?default_transaction_read_only=on&frobnicate=1",
		[]string{"no effect here: frobnicate", "asks for read-only"}
	u := newUser(t)
	u.write(filepath.Join(u.workspace, ".env"), "DATABASE_URL="+url)
	for env, args := range map[string][]string{"added": {"add", "added"},
		"scanned": {"scan", "--save", "1", "--as", "scanned"}} {
		command, stderr := u.command(args...), &strings.Builder{}
		command.Stdin, command.Stderr = strings.NewReader(url), stderr
		stdout, err := command.Output()
		must(t, err)
		equal(t, string(stdout), source.Handle("shop", u.workspace, env)+"\n")
		reply{t: t, text: stderr.String()}.has(told...)
	}
	p := u.dialog()
	p.configure(object{"env": "pasted"}, step{"method", object{"choice": "string"}}, step{"string", object{"url": url}}).
		ok(told...)
	p.asDSH(object{"config": object{"connections": object{"team": object{"url": url}}}})
	p.call("dbhub_list_sources", nil).ok(append(told, `The declared connection "team"`)...)

	// The user's own choice overrules the string.
	u.onTerminal("[y/N]", "y", "set", "default", "--access", "ask").ok("access=ask")
}

func TestTheRootEnvFileIsTheDefaultConnection(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	u := newUser(t)
	dotenv := filepath.Join(u.workspace, ".env")
	u.write(dotenv, "\ufeffexport DATABASE_URL='"+db.URL()+"' # local\r\n")
	c := u.mcp(always("decline"))
	c.call("dbhub_list_sources", nil).ok(`access=ask found in ".env"`).lacks(db.Login.User, db.Login.Password)
	c.sql("SELECT name FROM items", "source", "default").ok("bolt")
	c.sql("DELETE FROM items", "source", "default").fails("APPROVAL_DENIED")
	equal(t, u.stored(), "")

	// The model can write that file, so it is no way round read-only, nor to a socket.
	u.add("db", db.URL(), "--access", "read-only")
	c.sql("DELETE FROM items", "source", "default").fails("READONLY_VIOLATION")
	u.write(dotenv, fmt.Sprintf("DATABASE_URL=postgresql://postgres@/postgres?host=%s&port=%d\n", db.Server.Dir,
		db.Target.Port))
	c.sql("SELECT 1", "source", "default").fails("APPROVAL_DENIED", "socket")

	u.write(dotenv, "DSN="+strings.Replace(db.URL(), db.Login.Password, "${PATH}", 1))
	c.sql("SELECT 1", "source", "default").fails("SECRET_MISSING", "placeholder")

	// A setting stores it.
	u.write(dotenv, "DSN="+db.URL())
	u.run("", "set", "default", "--read-timeout", "5s").ok()
	must(t, os.Remove(dotenv))
	c.sql("SELECT 1", "source", "default").ok()
}

func TestScanListsAndSaves(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, mysql)
	u := newUser(t)
	u.write(filepath.Join(u.workspace, ".env.staging"),
		fmt.Sprintf("DB_CONNECTION=mysql\nDB_HOST=127.0.0.1\nDB_PORT=%d\nDB_DATABASE=%s\nDB_USERNAME=%s\nDB_PASSWORD=%s\n",
			db.Target.Port, db.Target.Database, db.Login.User, db.Login.Password))
	equal(t, u.run("", "scan", "--json").ok().text,
		fmt.Sprintf(`[{"file":".env.staging","name":"DB_*","engine":"mysql","host":"127.0.0.1","port":%d,"database":%q}]`,
			db.Target.Port, db.Target.Database))
	u.write(filepath.Join(u.workspace, "compose.yaml"), "services: [")
	u.run("", "scan").ok("compose.yaml", db.Target.String()).lacks(db.Login.User, db.Login.Password)
	u.run("", "scan", "--save", "2").fails("INVALID_INPUT")
	u.run("", "scan", "--save", "1", "--as", "db").ok()
	u.run("", "sql", "db", "SELECT 1").ok()
}

func TestUpgradeFromTheOldFiles(t *testing.T) {
	t.Parallel()
	db, file := testdb.New(t, postgres), testdb.New(t, sqlite)
	u := newUser(t)
	const ref = "DSH_DBHUB_DSN_0a1b2c3d4e"
	rows := object{
		"UAT":    object{"dsn": db.URL(), "readOnly": true},
		"prod":   object{"dsn": strings.Replace(db.URL(), ":"+db.Login.Password, "", 1), "dsnPasswordRef": ref},
		"broken": object{"dsn": db.URL(), "ssh": object{"host": "127.0.0.1"}},
	}
	writeOld := func() string {
		old, err := json.Marshal(object{"enabled": true, u.workspace: object{"environments": rows}})
		must(t, err)
		u.write(u.dataFile("credentials.json"), string(old))
		return string(old)
	}
	old := writeOld()
	u.write(u.dataFile("prefs.json"), `{"defaultMaxRows": 2}`)
	u.write(u.dataFile("dbhub.toml"), `dsn = "`+db.URL()+`"`)
	uat := source.Handle("shop", u.workspace, "UAT")

	u.run("", "sql", uat, "SELECT * FROM items").ok("(2 rows; truncated")
	u.run("", "sql", uat[:strings.LastIndexByte(uat, '-')], "DELETE FROM items").
		fails("READONLY_VIOLATION") // its handle in 5.2
	u.run("", "test", "prod").fails("SECRET_MISSING")
	u.mcp(nil).call("dbhub_configure", object{"env": "prod"}).fails("APPROVAL_UNAVAILABLE") // it would drop the reference
	secrets := map[string]string{ref: db.Login.Password}
	c := u.mcp(always("")).withSecrets(object{}, secrets)
	c.call("dbhub_list_sources", nil).ok(`env="prod" access=ask`, "1 of the earlier version's entries")
	u.run("", "test", "prod").ok()
	reply{t: t, text: u.stored()}.lacks(db.Login.User, db.Login.Password)

	// It is imported once, and the old files stay.
	u.run("", "remove", "UAT").ok()
	u.write(filepath.Join(u.home, "storages", "workspace.json"),
		fmt.Sprintf(`{"tables": {"workspaces": {"1": {"path": %q, "title": "Renamed"}}}}`, u.workspace))
	u.run("", "doctor").has("PROBLEM", "broken", "still there")
	equal(t, len(u.connections()), 1)
	now, err := os.ReadFile(u.dataFile("credentials.json"))
	must(t, err)
	equal(t, string(now), old)

	// Once no row would be lost, doctor asks, and only once.
	rows["broken"] = object{"dsn": file.URL()}
	writeOld()
	u.onTerminal("[y/N]", "n", "doctor").ok("credentials.json", "dbhub.toml", "changed since the import", "still there")
	u.onTerminal("still there", "", "doctor").lacks("[y/N]")
	u.onTerminal("[y/N]", "y", "doctor", "--clean").ok("removed")
	for _, name := range []string{"credentials.json", "dbhub.toml"} {
		if _, err := os.Stat(u.dataFile(name)); err == nil {
			t.Errorf("%s is still there", name)
		}
	}
	c.sql("SELECT 1", "source", "prod").ok()
	c.sql("SELECT 1", "source", "broken").ok()
	equal(t, len(secrets), 0)
}

func TestTheToolsSayWhenTheyAreTurnedOff(t *testing.T) {
	t.Parallel()
	u := connected(t, testdb.New(t, sqlite), source.Write)
	c := u.mcp(nil)
	u.run("", "settings", "--no-enabled", "--default-max-rows", "1").ok("enabled=false")
	c.sql("SELECT 1").fails("PLUGIN_DISABLED")
	c.call("dbhub_list_sources", nil).fails("PLUGIN_DISABLED")
	c.call("dbhub_configure", nil).fails("PLUGIN_DISABLED")
	u.run("", "settings", "--enabled").fails("APPROVAL_UNAVAILABLE")
	u.onTerminal("[y/N]", "y", "settings", "--enabled").ok()
	c.sql("SELECT * FROM items").ok("(1 row; truncated")
}
