package statement_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/statement"
)

var loggingDialects = append([]*statement.Dialect{statement.UnknownEngine()}, everyDialect...)

func TestNoDialectLogsAPasswordHoweverItIsQuoted(t *testing.T) {
	t.Parallel()
	quotings := []string{
		"'hunter two'", `"hunter two"`, "$$hunter two$$", "$pw$hunter; two$pw$", "`hunter two`", "[hunter two]",
		"hunter", "hunter-two!",
		"‘hunter two’", "“hunter two”", "E'hunter\\' two'", `'a\' hunter \' two'`, "'a'hunter'two'", "N'hunter'",
		"U&'hunter'",
		"'hunter'\n'two'", "$hunter", "@hunter", "90210", "q'[hunter's two']'",
	}
	for _, template := range []string{
		"ALTER ROLE bob PASSWORD %", "SELECT 1; create user bob with encrypted password % valid until 'infinity'",
		"CREATE USER 'bob'@'h' IDENTIFIED BY %", "ALTER USER bob IDENTIFIED WITH caching_sha2_password BY %",
		"SET PASSWORD FOR 'bob'@'h' = %", "SET PASSWORD = PASSWORD(%)", "CREATE LOGIN bob WITH PASSWORD = %",
		"CHANGE MASTER TO MASTER_PASSWORD=%", "EXEC sp_addlogin @passwd = %", "ALTR ROLE bob PASSWORD %",
		"PRAGMA\n  main.key = %", "ATTACH 'a.db' AS a KEY %", "ALTER USER bob SET pw = %",
	} {
		for _, quoted := range quotings {
			for _, dialect := range loggingDialects {
				sql := strings.Replace(template, "%", quoted, 1)
				got := dialect.Summary(sql, strings.Clone, 500)
				if strings.Contains(got, "hunter") || strings.Contains(got, "two") || strings.Contains(got, "90210") {
					t.Errorf("%s\nis logged as %s", sql, got)
				}
			}
		}
	}
}

func TestNoDialectLogsAPastedConnectionStringOrAnAbbreviatedPassword(t *testing.T) {
	t.Parallel()
	for _, sql := range []string{
		"postgres://a:hunter2@h/d", "  mysql://a:hunter2@h:3306/d?ssl=true", "jdbc:mysql://a:hunter2@h/d",
		"`postgres://a:hunter2@h/d`", `"postgres://a:hunter2@h/d"`, "DATABASE_URL=postgres://a:x;hunter2@h/d",
		"SELECT 1; psql postgres://a:hunter2@h/d", "a:hunter2@tcp(h:3306)/d", "a:hunter2@h/d",
		"host=h user=a password=hunter2", "Server=h;Uid=a;Pwd=hunter2",
		"update users set pw='hunter2'", "UPDATE users SET userPw = 'hunter2', pw_hint = 'hunter2'",
		"INSERT INTO users (name, pw) VALUES ('a', 'hunter2')", "UPDATE users SET pw = 90210",
	} {
		for _, dialect := range loggingDialects {
			got := dialect.Summary(sql, strings.Clone, 500)
			assert.Check(t, !strings.Contains(got, "hunter2") && !strings.Contains(got, "90210"), "%s: %s", sql, got)
		}
	}
}

func TestASummaryKeepsWhatIsNoSecret(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		dialect   *statement.Dialect
		sql, want string
	}{
		{mysql, "ALTER ROLE bob PASSWORD $$a$$", "ALTER ROLE bob PASSWORD '***'…"},
		{mysql, "UPDATE users SET password = md5($$a b$$)", "UPDATE users SET password = md5( '***'…"},
		{mysql, "UPDATE users SET password = 123456 WHERE id = 7", "UPDATE users SET password = '***' WHERE id = 7"},
		{mysql, "ALTER USER 'a'@'b' PASSWORD EXPIRE; DROP TABLE t", "ALTER USER '***'@'***' PASSWORD EXPIRE; DROP TABLE t"},
		{mysql, "UPDATE mysql.user SET authentication_string = 'a'", "UPDATE mysql.user SET authentication_string = '***'"},
		{postgres, `UPDATE "users" SET "password" = $1 WHERE "id" = 7`, `UPDATE "users" SET "password" = $1 WHERE "id" = 7`},
		{postgres, "SELECT password FROM users WHERE password IS NULL", "SELECT password FROM users WHERE password IS NULL"},
		{postgres, "ALTER TABLE users ADD password text; DROP TABLE t", "ALTER TABLE users ADD password text; DROP TABLE t"},
		{sqlserver, "CREATE LOGIN l WITH PASSWORD = N'a' MUST_CHANGE", "CREATE LOGIN l WITH PASSWORD = N'***' MUST_CHANGE"},
		{sqlite, "UPDATE trends SET way = 'upward'", "UPDATE trends SET way = 'upward'"},
		{sqlite, "UPDATE users SET pw = 'a' WHERE id = 7", "UPDATE users SET pw = '***' WHERE id = 7"},
		{postgres, "UPDATE t SET url = 'http://a' WHERE id = 7", "UPDATE t SET url = '***' WHERE id = 7"},
		{postgres, "postgres://a:b@h/d", "postgres '***'…"},
		{mysql, "SELECT :a,@b", "SELECT :a,@b"},
		{sqlite, "SELECT key FROM settings WHERE key = 'theme'", "SELECT key FROM settings WHERE key = 'theme'"},
	} {
		if got := test.dialect.Summary(test.sql, strings.Clone, 500); got != test.want {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}
