package main

import (
	"testing"

	"dsh-dbhub-live/internal/testdb"
)

func TestAnOptionThatPostgresRefusesFailsTheConnectionsTest(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	for _, route := range []*testdb.Database{db, db.PgBouncer(t)} {
		u := newUser(t)
		u.run(route.URL()+"?TimeZone=Nope/X", "add", "db").fails("INVALID_INPUT", "Nope/X", "Nothing was saved")
		u.add("db", route.URL()+"?TimeZone=Nope/X", "--no-test")
		u.run("", "test", "db").fails("INVALID_INPUT", "Nope/X")
		u.add("good", route.URL()+"?TimeZone=Asia/Shanghai")
		u.run("", "test", "good").ok()
	}
}
