package statement_test

import (
	"io"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/statement"
)

const rows = "1\tit's; DROP TABLE t; --\n2\t\\N\n3\ta\\tb\\\\\\101\\x42\\\nc\n4\t\\\\.\n"

const dump = "--\n\\restrict abc123\n\nSET standard_conforming_strings = on;\n-- Name: t; Type: TABLE DATA\n" +
	"COPY public.t (id, note) FROM stdin;\n" + rows + "\\.\n\n-- empty\nCOPY u FROM stdin;\n\\.\nSELECT 1;\n" +
	"\\unrestrict abc123\n"

func TestTheRowsOfADumpAreNotSQL(t *testing.T) {
	t.Parallel()
	script, err := postgres.Parse(dump, nil)
	assert.NilError(t, err)
	assert.Equal(t, len(script), 4)
	input := script[1].Input
	data, err := io.ReadAll(input.Open())
	assert.NilError(t, err)
	assert.Equal(t, string(data), rows)
	assert.DeepEqual(t, []int64{input.Count(), input.Line(1), script[2].Input.Count()}, []int64{4, 7, 0})
	var notes []*string
	for values := range input.Rows() {
		notes = append(notes, values[1])
	}
	assert.DeepEqual(t, notes, []*string{new("it's; DROP TABLE t; --"), nil, new("a\tb\\AB\nc"), new(`\.`)})
	assert.Equal(t, script[3].SQL, "SELECT 1")
	assert.Assert(t, script[1].Called() == "" && !script[1].IsLasting() && !script[1].IsRead())
}

func TestACopyInAStringOrACommentTakesNoRows(t *testing.T) {
	t.Parallel()
	const block = "COPY t FROM stdin;\n1\n\\.\n"
	script, err := postgres.Parse("SELECT $$\n"+block+"$$; /*\n"+block+"*/ SELECT 2", nil)
	assert.NilError(t, err)
	assert.Assert(t, len(script) == 2 && strings.Contains(script[0].SQL, block) && script[1].Input == nil)
}

func TestNoDialectLogsTheRowsOfADump(t *testing.T) {
	t.Parallel()
	assert.Equal(t, postgres.Summary(dump, strings.Clone, 500), "SET standard_conforming_strings = on; "+
		"COPY public.t (id, note) FROM stdin; COPY u FROM stdin; SELECT 1;")
	for _, sql := range []string{
		"COPY t FROM stdin;\nhunter\n\\.\n", "COPY t FROM stdin;\nhunter\n", "COPY t FROM stdin; hunter\n\\.",
		"copy t from STDIN\nhunter\n\\.", "\\copy t from stdin\nhunter\n\\.", "COPY t FROM stdin (FORMAT csv);\nhunter\n\\.",
		"SELECT $$'$$;\nCOPY t FROM stdin;\nhunter's\n\\.\n",
	} {
		for _, dialect := range loggingDialects {
			logged := dialect.Summary(sql, strings.Clone, 500)
			assert.Check(t, !strings.Contains(logged, "hunter"), "%s\nis logged as %s", sql, logged)
		}
	}
}

func TestOtherWaysToLoadAFilePointToInto(t *testing.T) {
	t.Parallel()
	for _, sql := range []string{
		`\copy t from 'a.csv' csv header`, ".import a.csv t", "COPY t FROM STDIN", "COPY t FROM stdin;\n",
		"LOAD DATA LOCAL INFILE 'a.csv' INTO TABLE t", "BULK INSERT t FROM 'a.csv'",
	} {
		for _, dialect := range everyDialect {
			if dialect.Batches && strings.HasPrefix(sql, "BULK") { // there it reads the server's own file
				continue
			}
			_, err := dialect.Parse(sql, nil)
			assert.Check(t, err != nil && strings.Contains(err.Error(), "pass into and file"), "%s: %v", sql, err)
		}
	}
}

func TestWhatIsWrongWithADumpIsSaid(t *testing.T) {
	t.Parallel()
	for sql, want := range map[string]string{
		"SELECT 1;\nCOPY t FROM stdin;\n1\n2":                     "COPY on line 2 never end",
		"\\restrict a\n\\connect shop\nSELECT 1":                  "without --create",
		"\\restrict a; DELETE FROM t":                             "command of the native client",
		`\copy t to 'a.csv'`:                                      "export",
		"COPY t FROM stdin (NULL '\\', DELIMITER ';');\n1\n\\.\n": "both a semicolon and a backslash",
		"SELECT '" + strings.Repeat("x", 16<<20) + "'":            "16 MiB of statements",
	} {
		_, err := postgres.Parse(sql, nil)
		assert.ErrorContains(t, err, want)
	}
	assert.ErrorContains(t, statement.CheckDump("PGDMP\x01\x0e\x00"), "pg_restore")
	assert.ErrorContains(t, statement.CheckDump("\x1f\x8b\x08\x00"), "gunzip")
}
