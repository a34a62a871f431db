package main

import (
	"strings"
	"testing"

	"dsh-dbhub-live/internal/page"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

func (c *client) covered(form object) string {
	c.t.Helper()
	var lines []string
	for _, column := range decoded[page.Coverage](c.call("coverage", form).lacks("failure", "t0ps3cret")).Columns {
		lines = append(lines, column.Name+" "+column.Reason)
	}
	return strings.Join(lines, ", ")
}

func TestTheEditorListsTheColumnsThatAreThenMasked(t *testing.T) {
	t.Parallel()
	for _, engine := range []source.Engine{sqlite, source.Postgres, source.MariaDB} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			db := withAccounts(t, testdb.New(t, engine))
			db.Native(t, "CREATE VIEW logins AS SELECT id, api_token AS handle FROM accounts;"+
				"CREATE TABLE settings (name text, value text)")
			u := connected(t, db, source.ReadOnly)
			c := u.pageDoor(nil)
			form := c.editor("db")
			equal(t, c.covered(form), "accounts.api_token secretName, logins.handle derived, settings.value paired")
			equal(t, c.covered(changed(form, object{"maskLevel": "off"})), "")

			form = changed(form, object{
				"maskLevel": "personal", "maskedColumns": "*.memo", "shownColumns": "accounts.api_token",
			})
			equal(t, c.covered(form),
				"accounts.email personalName, accounts.api_token exempt, accounts.memo listed, settings.value paired")
			c.call("coverage", changed(form, object{"mask": []string{"accounts.api_token", "accounts.mmo"}})).
				ok(`"shownColumns":""`, "No column accounts.mmo was found", "Nearest: accounts.memo")
			u.mcp(nil).sql(accountsQuery).ok("al@shop.example", "calls often").lacks(accountToken)

			c.agreeing("save", form).ok()
			u.mcp(nil).sql(accountsQuery).ok(accountToken).lacks("al@shop.example", "calls often")
		})
	}
}

func TestCoverageReadsCommentsAndOtherSchemas(t *testing.T) {
	t.Parallel()
	db := testdb.New(t, source.Postgres)
	db.Native(t, `CREATE SCHEMA hr; CREATE TABLE hr.staff (f1 text, f2 text, "a,password" text);
		CREATE TABLE staff (pwd text);
		COMMENT ON COLUMN hr.staff.f1 IS '登录密码'; COMMENT ON COLUMN hr.staff.f2 IS 'Phone number'`)
	c := connected(t, db, source.ReadOnly).pageDoor(nil)
	form := changed(c.editor("db"), object{"maskLevel": "personal"})
	equal(t, c.covered(form), "hr.staff.f1 secretComment, hr.staff.f2 personalComment, hr.staff.a,password secretName, "+
		"public.staff.pwd secretName")
	c.call("coverage", form).ok(`"hr.staff.a,password","reason":"secretName","canBeListed":false`)
}
