package sqlite

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/words"
)

func TestExtensionsAgreeWithTheShell(t *testing.T) {
	t.Parallel()
	path := file(t, `
		CREATE TABLE numbers (n); INSERT INTO numbers VALUES ('1.50'), ('-1.5'), ('0'), (2), (-7), ('0.001'),
			(' +12e3'), ('25e-4'),
			('1,234.5'), ('123456789012345678901234567890.123456789'), ('-.5'), ('100'), ('none'), ('0.00'), ('1.5');
		CREATE TABLE floats (f); INSERT INTO floats VALUES (0), (1), (-45.25), (0.5), (1024), (1e300), (x'0000000000000003'),
			(x'000fffffffffffff'), (x'3fb999999999999a'), (9e999), ('2.5'), (NULL), (x'01');
		CREATE TABLE names (name COLLATE uint); CREATE INDEX by_name ON names (name);
		INSERT INTO names VALUES ('x10'), ('x9'), ('x09b'), ('x'), (''), ('10'), ('9.10'), ('9.9'), ('x0'), ('x!'),
			('é2'), ('X100');
		CREATE VIEW evens AS SELECT value FROM generate_series(0, 6, 2)`)
	c := open(t, path)
	for _, sql := range []string{
		"SELECT decimal(n) FROM numbers",
		"SELECT decimal_add(a.n, b.n), decimal_sub(a.n, b.n), decimal_mul(a.n, b.n) FROM numbers a, numbers b",
		"SELECT decimal_cmp(a.n, b.n) FROM numbers a, numbers b WHERE a.rowid IN (2, 4, 5, 7, 9) AND b.rowid IN (1, " +
			"2, 4, 10, 12)",
		"SELECT decimal_sum(n), decimal_sum(NULL), quote(decimal_sum(n) FILTER (WHERE 0)), quote(decimal(NULL)) FROM numbers",
		"SELECT decimal_sum(n) OVER (ROWS 1 PRECEDING) FROM numbers",
		"SELECT column1 FROM (VALUES ('10'), ('9.5'), ('-3'), ('1e2'), ('-20')) ORDER BY 1 COLLATE decimal",
		"SELECT ieee754(f), ieee754_mantissa(f), ieee754_exponent(f), hex(ieee754_to_blob(f)), " +
			"ieee754_from_blob(f) > 0 FROM floats",
		`SELECT hex(ieee754_to_blob(ieee754(m.column1, e.column1)))
			FROM (VALUES (181), (-3), (0), (9007199254740995), (-9223372036854775807)) m, (VALUES (0), (-2), (900)) e
			ORDER BY 1`,
		"SELECT hex(ieee754_to_blob(ieee754(7, value))) FROM generate_series(-1080, -1070)",
		"SELECT hex(sha3(n)), hex(sha3(n, 224)), hex(sha3(CAST(n AS BLOB), 384)), hex(sha3('', 512)), " +
			"sha3(NULL) FROM numbers",
		"SELECT name, name = 'x010' FROM names ORDER BY name",
		"SELECT a.name < b.name FROM names a, names b ORDER BY a.rowid, b.rowid",
		"PRAGMA integrity_check",
		"SELECT *, start, stop, step FROM generate_series(2, 9, 3)",
		"SELECT * FROM generate_series(9, 2) UNION ALL SELECT * FROM generate_series(2, NULL) UNION ALL SELECT * FROM evens",
		"SELECT *, stop, step FROM generate_series(2) LIMIT 2",
		"SELECT * FROM generate_series('1', 3.5, 0) ORDER BY 1 DESC",
		"SELECT * FROM generate_series(-20, 20, 3) WHERE value > -7.5 AND value <= 4",
		"SELECT * FROM generate_series WHERE start = 1 AND stop = 3",
		"SELECT e.value, s.value FROM generate_series(1, e.value) s, evens e ORDER BY 1, 2",
		"SELECT 'a' REGEXP NULL, NULL REGEXP 'a', 15 REGEXP 5, regexpi('^É[A-C]x', 'ÉbX'), regexpi('é', 'É'), " +
			"'a' || char(0) || 'b' REGEXP 'b'",
		"SELECT printf('%.*c', 9000, 'a') || ' b' REGEXP '^a+ \\bb$', printf('%.*c', 9000, 'a') REGEXP 'b'",
	} {
		got, err := read(t, c, sql)
		if want := shell(t, path, sql); err != nil || got != want {
			t.Errorf("%s: %v\ngot:\n%s\nwant:\n%s", sql, err, got, want)
		}
	}
}

// Some versions of the shell lack these or answer otherwise.
func TestExtensionsThatVaryBetweenShells(t *testing.T) {
	t.Parallel()
	c := open(t, file(t, ""))
	for _, test := range []struct{ sql, want string }{
		{"sha1(1), hex(sha1b('a'))", "356a192b7913b04c54574d18c28d46e6395428ab|86F7E437FAA5A7FCE15D1DDCB9EAEAEA377667B8"},
		{"base64(zeroblob(55))", strings.Repeat("A", 72) + "\nAA==\n"},
		{"quote(base64(x'')), quote(base64('')), base64('YQ'), base64('YWJj ZA==')", "''|X''|a|abcd"},
		{"decimal(0.1), decimal(-2.0), decimal_add(0.1, 0.2), decimal_cmp('1.0', '1')",
			"0.1000000000000000055511151231257827021181583404541015625|-2|0.3|0"},
		{"'aaa' REGEXP '^a{2,}$', 'a' REGEXP '^a{2,}$', 'a-' REGEXP 'a\\-'", "1|0|1"},
		{"base85(x'0102030405'), hex(base85('#$%&*')), length(base85(zeroblob(65)))", "#ASD0#+\n|00099862|84"},
		{"median(value), percentile(value, 25), percentile_disc(value, 0.9), median(NULL) FROM generate_series(1, " +
			"4)", "2.5|1.75|3.0|"},
		{"percentile_cont(value, 0.5) OVER (ROWS 1 PRECEDING) FROM generate_series(1, 3)", "1.0\n1.5\n2.5"},
		{"group_concat(value) FROM generate_series(9, 2, -3)", "9,6,3"},
		{"count(*) FROM generate_series(9223372036854775806, 9223372036854775807)", "2"},
		{"group_concat(value) FROM generate_series(1) WHERE value BETWEEN 4000000000 AND 4000000001",
			"4000000000,4000000001"},
	} {
		got, err := read(t, c, "SELECT "+test.sql)
		assert.NilError(t, err)
		assert.Equal(t, got, test.want)
	}
}

func TestRegexpMatchesAsInTheShellOrRefuses(t *testing.T) {
	t.Parallel()
	path := file(t, `CREATE TABLE texts (text); INSERT INTO texts VALUES (''), ('a'), ('b'), ('ab'), ('aab'),
		('abab'), ('ba'),
		('a b'), ('A1_'), ('a' || char(10) || 'b'), ('a' || char(10)), (char(11)), ('é'), ('a.b'), ('-'), (']'),
			('aaa'), ('xb')`)
	c := open(t, path)
	pieces := strings.Fields(`a a b b A é . .* * + ? +? *? {2} {1,2} {,2} ( ) (a|b) (ab) | ^ $ [ab] [^a] [a-z] [-a] []]
		[a-] [
		\b \d \D \w \W \s \S \. \n \x61 \u00e9 \q } ] (?i) [[:alpha:]] [\d] {0}`)
	random := rand.New(rand.NewPCG(1, 2))
	var script, answers []string
	tries := 6000
	if testing.Short() {
		tries = 400
	}
	for range tries {
		pattern := ""
		for range 1 + random.IntN(5) {
			pattern += pieces[random.IntN(len(pieces))]
		}
		sql := fmt.Sprintf("SELECT '%s', group_concat(text REGEXP '%[1]s', ''), group_concat(regexpi('%[1]s', text), "+
			"'') FROM texts", pattern)
		if got, err := read(t, c, sql); err == nil {
			script, answers = append(script, sql), append(answers, got)
		}
	}
	if len(script) < tries/4 {
		t.Fatalf("only %d patterns were accepted", len(script))
	}
	given := strings.Split(shell(t, path, strings.Join(script, ";\n")+";"), "\n")
	for _, answer := range answers {
		if !slices.Contains(given, answer) {
			t.Errorf("the shell does not give %s", answer)
		}
	}
}

func TestAFunctionsErrorKeepsItsPhrase(t *testing.T) {
	t.Parallel()
	_, err := read(t, open(t, file(t, "")), "SELECT 'a' REGEXP '[a'")
	assert.Error(t, err, "EXECUTION_ERROR: the REGEXP pattern has an unclosed '['.")
	assert.Equal(t, words.Chinese.Say(fault.From(err).Text), "REGEXP 模式有误：'[' 没有闭合。")
}

func TestALongMatchCanBeInterrupted(t *testing.T) {
	t.Parallel()
	c := open(t, file(t, ""))
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	err := c.Read(ctx, &statement.Statement{SQL: "SELECT printf('%.*c', 5000000, 'a') REGEXP '(a?){900}b'"},
		&engine.Table{})
	assert.Equal(t, fmt.Sprint(err), "EXECUTION_ERROR: interrupted.")
}
