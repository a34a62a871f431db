package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// behind returns the database under a name that only a bastion resolves.
func behind(db *testdb.Database) *testdb.Database {
	private := *db
	private.Target.Host = testdb.PrivateHost
	return &private
}

// knows gives the user the bastion's host key and the alias prod for it, as if they used ssh prod every day.
func (u *user) knows(b *testdb.Bastion) {
	u.write(filepath.Join(u.home, ".ssh", "known_hosts"), b.KnownHost(u.t, "ed25519")+"\n")
	u.write(filepath.Join(u.home, ".ssh", "config"),
		fmt.Sprintf("Host prod\n HostName %s\n Port %d\n User %s\n IdentityFile %s\n", b.Route.Host, b.Route.Port,
			b.Login.SSHUser, b.KeyPath))
}

func TestQueriesRunAndStopThroughATunnel(t *testing.T) {
	t.Parallel()
	bastion := testdb.NewBastion(t, testdb.ByKey)
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		u := newUser(t)
		u.knows(bastion)
		u.add("db", behind(db).URL(), "--ssh-host", "prod")
		c := u.mcp(always("accept"))
		c.sql("SELECT name FROM items WHERE note <> '" + strings.Repeat("x", 900_000) + "'").ok("bolt")
		c.sql("DELETE FROM orders").ok("committed")

		id := c.begin("dbhub_execute_sql", object{"source": "db", "sql": slow.of(db)})
		eventually(t, "the query starts", func() bool { return isBusy(t, db) })
		c.cancel(id)
		eventually(t, "the query stops", func() bool { return !isBusy(t, db) })
	})
}

func TestAFailureNamesItsLayer(t *testing.T) {
	t.Parallel()
	db := behind(testdb.New(t, postgres))
	open, closed := testdb.NewBastion(t, testdb.ByKey), testdb.NewBastion(t, testdb.ByKey, "AllowTcpForwarding no")
	unused, err := testdb.FreePort()
	must(t, err)
	for _, test := range []struct {
		bastion     *testdb.Bastion
		url, flags  string
		code, layer string
		tunnelWorks bool
	}{
		{open, db.URL(), fmt.Sprint("--ssh-port ", unused), "TUNNEL_FAILED", "network", false},
		{open, db.URL(), "--ssh-user stranger", "TUNNEL_FAILED", "SSH login", false},
		{closed, db.URL(), "", "TUNNEL_FAILED", "forwarding", false},
		{open, db.Behind(unused).URL(), "", "SOURCE_UNREACHABLE", "network", true},
		{open, db.URL() + "?sslmode=require", "", "SOURCE_UNREACHABLE", "TLS", true},
		{open, strings.Replace(db.URL(), db.Login.Password, "wrong", 1), "", "AUTH_FAILED", "database login", true},
		{open, db.URL() + "x", "", "UNKNOWN_DATABASE", "database name", true},
	} {
		u := newUser(t)
		u.knows(test.bastion)
		u.add("db", test.url, strings.Fields("--no-test --ssh-host prod "+test.flags)...)
		u.mcp(nil).sql("SELECT 1").fails(test.code, "["+test.layer+"]").
			lacks(db.Login.User, test.bastion.Login.SSHUser, "stranger")
		equal(t, !u.run("", "test", "db", "--tunnel").failed, test.tunnelWorks)
	}
}

func TestConfigureSetsUpATunnelWithTheUser(t *testing.T) {
	t.Parallel()
	db, bastion := behind(testdb.New(t, postgres)), testdb.NewBastion(t, testdb.ByPasswordAndCode)
	u := newUser(t)
	tunnelled := facts(db, "user", db.Login.User, "sshHost", bastion.Route.Host, "sshPort", bastion.Route.Port, "sshUser",
		bastion.Login.SSHUser, "sshAuthKind", "password")
	code := func() step { return step{"sshCode", object{"sshCode": bastion.NextCode()}} }
	p := u.dialog()

	p.configure(tunnelled, step{"save", yes}, step{"hostKey", nil}).fails("APPROVAL_DENIED")
	equal(t, u.stored(), "")
	p.configure(tunnelled, step{"save", yes}, step{"hostKey", yes},
		step{"sshPassword", object{"sshPassword": bastion.Login.SSHPassword}}, code(),
		step{"password", object{"password": "wrong"}}, step{"password", object{"password": db.Login.Password}}).ok()
	reply{t: t, text: p.asked[1].Text}.has("SHA256:")
	reply{t: t, text: p.asked[4].Destination}.has(db.Target.String(), bastion.Address())
	reply{t: t, text: u.stored()}.lacks(bastion.Login.SSHUser, bastion.Login.SSHPassword)

	// From then on only the code is asked for, and once a call, even if the user is asked in between.
	p.answer = always("accept")
	p.expect("dbhub_execute_sql", object{"source": "db", "sql": "DELETE FROM orders"}, code()).ok("committed")
	u.mcp(always("accept")).sql("SELECT 1").fails("TUNNEL_FAILED", "nobody to ask")
	u.onTerminal("not shown", bastion.NextCode(), "sql", "db", "SELECT name FROM items").ok("bolt")

	p.configure(object{"env": "db", "sshOff": true, "host": "127.0.0.1"}, step{"save", yes},
		step{"password", object{"password": db.Login.Password}}).ok()
	equal(t, u.connections()[0].SSH, source.SSH{})
}

func TestAJumpHostsAccountIsSealed(t *testing.T) {
	t.Parallel()
	db, bastion := behind(testdb.New(t, postgres)), testdb.NewBastion(t, testdb.ByKey)
	u := newUser(t)
	u.knows(bastion)
	u.add("db", db.URL(), "--ssh-host", "prod", "--ssh-key", bastion.KeyPath, "--ssh-jump",
		bastion.Login.SSHUser+"@"+bastion.Address())
	reply{t: t, text: u.stored()}.has(bastion.Address()).lacks(bastion.Login.SSHUser)
	u.run("", "test", "db").ok()
}
