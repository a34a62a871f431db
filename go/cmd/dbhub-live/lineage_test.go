package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

// plantedSecret finds what every planted secret holds, in hexadecimal and Base64 too.
var plantedSecret = regexp.MustCompile(`(?i)quok|71756f6b|cXVv`)

// lineageCases returns the lines of a file that are for an engine, each cut into its fields.
func lineageCases(t *testing.T, file string, fields int, db *testdb.Database) (cases [][]string) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "lineage", file))
	must(t, err)
	letter := map[source.Engine]string{postgres: "p", mariadb: "m", mysql: "y", sqlite: "s"}[db.Target.Engine]
	if letter == "p" && db.Native(t, "SHOW server_version_num") >= "140000" {
		letter = "pP"
	}
	for line := range strings.Lines(string(content)) {
		parts := strings.SplitN(line, " | ", fields+1)
		if line[0] != '#' && len(parts) > fields && strings.ContainsAny(parts[0], letter) {
			for i := range parts {
				parts[i] = strings.TrimSpace(parts[i])
			}
			cases = append(cases, parts[1:])
		}
	}
	return cases
}

func plant(t *testing.T, db *testdb.Database) {
	t.Helper()
	script, end := "", ";\n"
	if family(db) == mysql {
		script, end = "DELIMITER //\n", "//\n"
	}
	for _, c := range lineageCases(t, "schema.txt", 1, db) {
		script += c[0] + end
	}
	db.Native(t, script)
}

// withSecrets plants secrets in the database, and returns a user with the default masks.
func withSecrets(t *testing.T, db *testdb.Database) *user {
	t.Helper()
	plant(t, db)
	return connected(t, db, source.Write)
}

// withoutCallNames leaves out the lines that differ from one user or call to the next.
func (r reply) withoutCallNames() string {
	return regexp.MustCompile(`(?m)^(shop_|undo: ).*\n?`).ReplaceAllString(r.text, "")
}

func TestMasksFollowTheValue(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		t.Parallel()
		masked, plain := withSecrets(t, db), newUser(t)
		plain.add("db", db.URL(), "--access", "write", "--mask", "off")
		// The shim gets the browser's view beside the text.
		with, without := masked.mcp(nil).asDSH(fullAccess), plain.mcp(nil)
		for _, c := range lineageCases(t, "secret.txt", 2, db) {
			shown, sql := c[0], c[1]
			if exposed := without.sql(sql).text; !plantedSecret.MatchString(exposed) {
				t.Errorf("%s\nshows no secret even without masks: %s", sql, exposed)
			}
			raw := with.await(with.begin("dbhub_execute_sql", object{"source": "db", "sql": sql}))
			got := with.reply(raw)
			isSaid := got.failed || strings.Count(got.text, "masked in ") == 1
			if plantedSecret.Match(raw) || !strings.Contains(got.withoutCallNames(), shown) || !isSaid {
				t.Errorf("%s\nmust show %q, no secret and one notice: %s", sql, shown, got.text)
			}
		}
		for _, c := range lineageCases(t, "ordinary.txt", 1, db) {
			if got, want := with.sql(c[0]).withoutCallNames(), without.sql(c[0]).withoutCallNames(); got != want {
				t.Errorf("%s\ngives: %s\nbut without masks: %s", c[0], got, want)
			}
		}
	})
}

func TestOnlyTheSecretsAreMaskedAndEachHasOneStandIn(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Engines, func(t *testing.T, db *testdb.Database) {
		u := withSecrets(t, db)
		c := u.mcp(nil)
		first := c.sql("SELECT api_token FROM users WHERE id = 1").ok("[masked:")
		standIn := regexp.MustCompile(`\[masked:\w+\]`).FindString(first.text)
		c.sql("SELECT t, who FROM renamed WHERE id = 1").ok(`["`+standIn+`","ann"]`, "masked in users.api_token: ")
		c.sql("SELECT value FROM settings").ok("masked in settings.value", "select their names beside them")
		c.sql("SELECT value FROM settings WHERE name = ?", "params", []string{"site_title"}).
			is(`["value"]`, `["Shop"]`, "(1 row)")

		for _, format := range []string{"csv", "json"} {
			exported := c.sql("SELECT * FROM renamed", "export", format).ok("masked in users.api_token").lacks("quok")
			reply{t: t, text: exported.exported()[0]}.has(standIn, "bob").lacks("quok")
		}

		// A session that is kept must not go by what the names meant in an earlier call.
		db.Native(t, "CREATE VIEW shifting AS SELECT name AS x FROM users")
		c.sql("SELECT x FROM shifting").ok("ann")
		db.Native(t, "DROP VIEW shifting; CREATE VIEW shifting AS SELECT api_token AS x FROM users")
		c.sql("SELECT x FROM shifting").ok(standIn).lacks("quok")

		u = newUser(t)
		u.add("db", db.URL(), "--show-column", "users.api_token", "--mask-column", "users.city")
		c = u.mcp(nil)
		c.sql("SELECT t, upper(t) FROM renamed").ok("quokka", "QUOKKA")
		c.sql("SELECT lower(city) FROM users").ok("masked in users.city").lacks("oslo")
	})
}

func TestAPageOfAViewIsCutAsThatOfATableIs(t *testing.T) {
	t.Parallel()
	testdb.Each(t, []source.Engine{postgres}, func(t *testing.T, db *testdb.Database) {
		u := withSecrets(t, db)
		c := u.mcp(nil)
		equal(t, c.sql("SELECT t AS x FROM renamed ORDER BY id", "maxRows", 1).ok().text,
			c.sql("SELECT api_token AS x FROM users ORDER BY id", "maxRows", 1).ok().text)
		// This is more than is held back while the view is looked up.
		c.sql("SELECT who, t, repeat(t, 3000000) FROM renamed WHERE id = 1").ok("ann", "[masked:").lacks("quok")
	})
}

func TestAViewOrRoutineThatCannotBeReadIsJudgedByTheTablesBesideIt(t *testing.T) {
	t.Parallel()
	testdb.Each(t, []source.Engine{mariadb, mysql}, func(t *testing.T, db *testdb.Database) {
		plant(t, db)
		reader := *db
		reader.Login.User = "reader_" + db.Target.Database
		db.Native(t, fmt.Sprintf(`CREATE VIEW authors AS SELECT u.id AS n, name AS author_name, city, left(city, 2) AS code,
				title AS post, api_token AS t FROM users u JOIN posts ON user_id = u.id;
			CREATE USER %[1]s IDENTIFIED BY '%[2]s'; GRANT SELECT, EXECUTE ON * TO %[1]s`,
			reader.Login.User, reader.Login.Password))
		c := connected(t, &reader, source.Write).mcp(nil)
		c.sql("SELECT * FROM authors").ok(`[1,"ann","Oslo","Os","hello","[masked:`, "masked in authors.t:", "may not read").
			lacks("quok")
		c.sql("SELECT name, of_user(id) AS city FROM users").ok("ann", "may not read").lacks("quok")
		c.sql("CALL report()").ok("hello", "ann").lacks("quok")
	})
}

func TestAViewOfAnAttachedFileIsFollowed(t *testing.T) {
	t.Parallel()
	testdb.Each(t, []source.Engine{sqlite}, func(t *testing.T, db *testdb.Database) {
		u := withSecrets(t, db)
		other := filepath.Join(t.TempDir(), "other.db")
		db.Native(t, "VACUUM INTO '"+other+"'; DROP VIEW nested; DROP VIEW renamed")
		db.Native(t, "ATTACH '"+other+`' AS o;
			CREATE VIEW o.computed AS SELECT w, 'is ' || u AS said, substr(target, 16) AS rest FROM nested, hooks`)
		c := u.mcp(nil)
		c.sql("ATTACH '"+other+"' AS o; SELECT * FROM o.renamed").ok("ann", "users.api_token").lacks("quok")
		for _, attach := range []string{"'" + other + "'", "DATABASE 'file:" + other + "?mode=ro'"} {
			for _, view := range []string{"o.computed", "computed"} {
				c.sql("ATTACH "+attach+" AS o; SELECT * FROM "+view).ok(`["ann","[masked:`, "users.api_token", "hooks.target").
					lacks("quok", "QUOK")
			}
		}
		c.sql("ATTACH ? AS o; SELECT * FROM o.computed", "params", []string{other}).ok("ann").lacks("quok", "QUOK")
		c.sql("ATTACH '"+other+"' || '' AS o; SELECT * FROM o.computed").ok("did not tell").lacks("quok", "QUOK")

		db.Native(t, "CREATE VIEW shouted AS SELECT name, upper(api_token) AS x FROM users")
		c.sql(fmt.Sprintf("VACUUM INTO '%s2'; ATTACH '%[1]s2' AS o; SELECT * FROM o.shouted", other)).ok("ann").lacks("QUOK")
		c.sql("ATTACH ':memory:' AS o; CREATE TABLE o.t AS SELECT upper(name) AS n FROM users; SELECT * FROM o.t").
			ok("ANN").lacks("masked")
	})
}

func TestTheQuestionSaysThatAMaskedColumnIsCopied(t *testing.T) {
	t.Parallel()
	testdb.Each(t, []source.Engine{postgres}, func(t *testing.T, db *testdb.Database) {
		plant(t, db)
		c := connected(t, db, source.Ask).mcp(always(""))
		c.sql("INSERT INTO copies SELECT who, t FROM renamed")
		reply{t: t, text: c.questions[0]}.
			has("It copies the masked values of users.api_token to copies.b, where they are not masked.").lacks("quok")

		// The notice is given only with a stand-in.
		for _, table := range []string{"users", "devices", "hooks"} {
			shown := c.dryRun("DELETE FROM " + table + " WHERE id = 1").text
			equal(t, strings.Contains(shown, "masked in "), strings.Contains(shown, "[masked:"))
		}
	})
}

func TestOtherSessionsStatementsShowNoStrings(t *testing.T) {
	t.Parallel()
	testdb.Each(t, testdb.Servers, func(t *testing.T, db *testdb.Database) {
		sleep := per{postgres: "pg_sleep", mysql: "sleep"}.of(db)
		other := child(t, lifetime, db.Client...)
		other.Stdin = strings.NewReader("SELECT 'it''s quokka' AS lingering /* quokka */, 98765, " + sleep + "(30);")
		must(t, other.Start())
		defer kill(t, other)

		c := connected(t, db, source.ReadOnly).mcp(nil)
		for sql := range strings.SplitSeq(per{
			postgres: "SELECT left(query, 70) FROM pg_stat_activity WHERE datname = current_database()",
			mysql:    "SHOW FULL PROCESSLIST; SELECT p.info AS x FROM information_schema.processlist p",
		}.of(db), "; ") {
			var listed reply
			eventually(t, "the statement is listed", func() bool {
				listed = c.sql(sql, "maxRows", 0).ok()
				return strings.Contains(listed.text, "AS lingering")
			})
			listed.has("SELECT '[masked:").lacks("quok", " 98765,")
		}
	})
}
