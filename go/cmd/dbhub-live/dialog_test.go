package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"dsh-dbhub-live/internal/testdb"
)

// fieldsOf shows a question's fields in order, each with the value that it starts with.
func fieldsOf(q question) string {
	var fields []string
	for _, field := range q.Fields {
		fields = append(fields, field.Name+"="+field.Value)
	}
	return strings.Join(fields, " ")
}

func TestAfterARefusalThePasswordComesFirstAndNoAccountIsUnseen(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	p := newUser(t).dialog()
	login := func(user, password string) step { return step{"password", object{"user": user, "password": password}} }

	p.configure(facts(db, "user", db.Login.User),
		login("", "wrong"), login("a slip", "wrong"), login("", db.Login.Password)).ok()
	equal(t, fieldsOf(p.asked[1]), "password= user=")

	p.configure(facts(db, "env", "typed"), login(db.Login.User, "wrong"), login("", db.Login.Password)).ok()
	equal(t, fieldsOf(p.asked[0]), "user= password=")
	equal(t, fieldsOf(p.asked[1]), "password= user="+db.Login.User)
}

func TestAfterARefusalTheTerminalAsksForThePasswordFirst(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	u := newUser(t)
	u.write(filepath.Join(u.workspace, ".env.test"),
		"DATABASE_URL="+strings.Replace(db.URL(), db.Login.Password, "wrong", 1))

	// The second line leaves the account as it is.
	screen := u.onTerminal("Password (not shown)", db.Login.Password+"\n", "scan", "--save", "1", "--as", "db")
	screen.ok("AUTH_FAILED", "Account").lacks(db.Login.Password)
}

func TestAnEmptyPasswordAndTheLastTryAreSaid(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	p := newUser(t).dialog()
	steps := append([]step{{"password", object{"password": ""}}},
		slices.Repeat([]step{{"password", object{"password": "wrong"}}}, 4)...)

	p.configure(facts(db, "user", db.Login.User), steps...).fails("AUTH_FAILED", "the last of 5 tries")
	failureIn(t, p.asked[1]).has("SECRET_MISSING", "no password was given")
	failureIn(t, p.asked[3]).has("AUTH_FAILED").lacks("last try")
	failureIn(t, p.asked[4]).has("This is the last try.")
}

func TestADialogLeftUnansweredIsNoWrongPassword(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	p := newUser(t).dialog()
	p.shim = func(question) object {
		time.Sleep(5 * time.Second)
		return nil
	}
	p.call("dbhub_configure", facts(db, "user", db.Login.User)).fails("APPROVAL_UNAVAILABLE", "left unanswered")
}

func TestATypoInTheFieldsLeavesThemFilledIn(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, postgres)
	p := newUser(t).dialog()
	method := step{"method", object{"choice": "fields"}}
	right := facts(db, "port", fmt.Sprint(db.Target.Port), "user", db.Login.User, "password", db.Login.Password)

	p.configure(object{"env": "db"},
		method, step{"fields", changed(right, object{"database": "typo"})}, method, step{"fields", right}).ok()
	equal(t, fieldsOf(p.asked[3]),
		fmt.Sprintf("type=postgres host=%s port=%d database=typo user=%s password=",
			db.Target.Host, db.Target.Port, db.Login.User))
	failureIn(t, p.asked[3]).has("UNKNOWN_DATABASE")
}

// failureIn returns the failure that a question shows, with its code.
func failureIn(t *testing.T, q question) reply {
	if q.Failure == nil {
		return reply{t: t}
	}
	return reply{t: t, text: string(q.Failure.Code) + ": " + q.Failure.Text.En}
}
