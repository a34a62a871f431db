package preview

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/change"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/engine/postgres"
	"dsh-dbhub-live/internal/engine/sqlserver"
	"dsh-dbhub-live/internal/hazard"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/words"
)

// scripted makes the preview of a script without a database. A change matches one row, unless its text has a number
// of rows in a comment.
func scripted(t *testing.T, sql string, params statement.Params) Preview {
	t.Helper()
	script, err := postgres.Dialect(true).Parse(sql, params)
	assert.NilError(t, err)
	p := Preview{Params: params}
	for i, st := range script {
		steps, jobs := stepsOf(i+1, st)
		for _, j := range jobs {
			j.Rows = Exactly(int64(max(len(j.change.Values), 1)))
			if _, comment, found := strings.Cut(st.SQL, "/* "); found {
				_, err := fmt.Sscan(comment, &j.Rows.N)
				assert.NilError(t, err)
			}
		}
		if warning := st.Warning(); !warning.IsZero() {
			steps[0].Warnings = []Warning{{Text: phrase.New("%s.", warning), Harm: hazard.Destroys}}
		}
		p.Steps = append(p.Steps, steps...)
	}
	return p
}

func say(t *testing.T, p Preview, reader words.Reader) string {
	t.Helper()
	text := strings.Join(reader.SayAll(p.Lines(Frame{First: phrase.Plain("Write?"), Scrub: strings.Clone})), "\n")
	assert.Assert(t, len(utf16.Encode([]rune(text))) < 4000, text)
	return text + "\n"
}

func repeat(n int, format string) (sql string) {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i+1)
	}
	return out.String()
}

func TestFolding(t *testing.T) {
	t.Parallel()
	for name, sql := range map[string]string{
		"run": repeat(30, "UPDATE orders SET paid = true WHERE id = %d;") + "DELETE FROM users WHERE id > 10 /* 4990 */;" +
			repeat(30, "UPDATE orders SET paid = false WHERE id = -%d;"),
		"outlier": repeat(9, "DELETE FROM t WHERE k = %d;") +
			"DELETE FROM t WHERE k = 0 /* 700 */; DELETE FROM t; DROP TABLE s",
		"lists": "INSERT INTO t VALUES " + repeat(500, "(%d, 'a'), ") + "(0, evil()), (1, NULL);" +
			"DELETE FROM t WHERE k IN (" + repeat(500, "%d, ") + "(SELECT k FROM s), 7) OR true",
		"long-text": "UPDATE t SET a = '" + strings.Repeat("好", 9000) + "' WHERE id = 1",
		"long-code": "DO $$BEGIN " + strings.Repeat("PERFORM 1; ", 300) + "DELETE FROM t WHERE a; " +
			strings.Repeat("PERFORM 1; ", 300) + "END$$",
	} {
		golden.Assert(t, say(t, scripted(t, sql, nil), words.Person), name+".golden")
	}
}

func TestRepeatsThatWereNotCountedDoNotHideALargeDelete(t *testing.T) {
	t.Parallel()
	p := scripted(t, repeat(200, "UPDATE t SET a = 1 WHERE id = %d;")+"DELETE FROM s WHERE a /* 4990 */", nil)
	for _, step := range p.Steps[100:200] {
		step.Effects[0].Rows = Count{}
	}
	golden.Assert(t, say(t, p, words.Person), "uncounted.golden")
}

func TestEachChangeOfABatchIsShownByItself(t *testing.T) {
	t.Parallel()
	script, err := sqlserver.Dialect().Parse("SET NOCOUNT ON "+repeat(20, "UPDATE t SET a = 1 WHERE id = %d ")+
		"IF @@ERROR = 0 DELETE FROM s", nil)
	assert.NilError(t, err)
	steps, jobs := stepsOf(1, script[0])
	for _, j := range jobs {
		j.Rows = Exactly(1)
	}
	jobs[len(jobs)-1].Rows = Exactly(500)
	(&builder{}).findHazards(t.Context(), steps)
	golden.Assert(t, say(t, Preview{Steps: steps}, words.Person), "batch.golden")
}

func TestNoKindOfStatementOrTableIsLeftOut(t *testing.T) {
	t.Parallel()
	sql := repeat(50, "CREATE TABLE made_%d (id int); INSERT INTO filled_%[1]d VALUES (1); "+
		"DROP TABLE IF EXISTS old_%[1]d;") +
		"GRANT ALL ON accounts TO anybody; CREATE UNIQUE INDEX i ON indexed (id); UPDATE everybody SET a = 1 /* 9 */"
	text := say(t, scripted(t, sql, nil), words.Person)
	names := repeat(50, "made_%d filled_%[1]d old_%[1]d ") + "GRANT accounts indexed everybody"
	for name := range strings.FieldsSeq(names) {
		assert.Assert(t, strings.Contains(text, name), name)
	}
	golden.Assert(t, text, "migration.golden")
}

func TestTheSettingsOfADumpLeaveTheRoomToItsTables(t *testing.T) {
	t.Parallel()
	sql := "SET lock_timeout = 0; SET search_path = shop; SET xmloption = content;" +
		repeat(100, "CREATE TABLE made_%d (id int, name text);")
	text := say(t, scripted(t, sql, nil), words.Person)
	assert.Assert(t, strings.Contains(text, "■ [2] SET search_path = shop\n■ [5] CREATE TABLE"), text)
	assert.Assert(t, strings.Contains(text, "■ Also SET: lock_timeout, xmloption."), text)
}

func TestTablesThatDifferInANumberAreAllNamed(t *testing.T) {
	t.Parallel()
	sql := repeat(1000, "DELETE FROM log_%d WHERE a = ?; INSERT INTO tenant_%03[1]d.orders VALUES (1);")
	p := scripted(t, sql, numbered(1000))
	p.Steps[1000].Effects[0].Rows = Count{}
	golden.Assert(t, say(t, p, words.Person), "numbered.golden")
}

func TestNamesFillAQuestionAndADryRunHasTheRest(t *testing.T) {
	t.Parallel()
	p := scripted(t, repeat(1000, "DELETE FROM t%d_1 WHERE a;"), nil)
	text := say(t, p, words.Person)
	assert.Assert(t, strings.Contains(text, "t478_1, and 522 more."), text[len(text)-120:])
	assert.Assert(t, length(text) > room-len(", t479_1"), text)

	reply := phrase.Join("\n", p.Lines(Frame{Scrub: strings.Clone, IsReply: true})...).String()
	for name := range strings.FieldsSeq(repeat(1000, "t%d_1 ")) {
		assert.Assert(t, strings.Contains(reply, " "+name+" "), name)
	}
}

func TestTheNamesThatDoNotFitFollowInFurtherQuestions(t *testing.T) {
	t.Parallel()
	frame := Frame{First: phrase.Plain("Write?"), Scrub: strings.Clone}
	assert.Equal(t, len(scripted(t, repeat(400, "DELETE FROM t%d_1 WHERE a;"), nil).Questions(frame)), 1)

	parts := scripted(t, repeat(1000, "DELETE FROM t%d_1 WHERE a; DROP TABLE u%[1]d_1;"), nil).Questions(frame)
	all := strings.NewReplacer(",", " ", ".", " ", "\n", " ").Replace(phrase.Join(" ", parts...).String())
	for name := range strings.FieldsSeq(repeat(1000, "t%d_1 u%[1]d_1 ")) {
		assert.Assert(t, strings.Contains(all, " "+name+" "), name)
	}
	for _, part := range parts {
		assert.Assert(t, length(part.String()) < 4000 && strings.HasPrefix(part.String(), "Write?"), part)
	}
	assert.Assert(t, len(parts) <= 5 && strings.Contains(parts[0].String(), "A yes shows the rest"), len(parts))
}

func numbered(n int) statement.Params {
	params := statement.Params{}
	for i := range n {
		params[fmt.Sprint(i+1)] = strings.Repeat("x", 100)
	}
	return params
}

func TestRowsThatACallerHasAreWordedInBothLanguages(t *testing.T) {
	t.Parallel()
	text := func(s string) *Value { return &Value{Cell: engine.Cell{Kind: engine.Text, Data: []byte(s)}} }
	id := Field{Column: "id", Before: &Value{Cell: engine.Cell{Kind: engine.Number, Data: []byte("7")}}}
	long := repeat(40, "%d ")
	p := Preview{Steps: []*Step{{Effects: []*Effect{{
		Kind: change.Update, Table: "users", Rows: Exactly(1200), TableRows: Count{2_000_000, Estimated},
		Sample: []Row{
			{id, {"name", text("a\"\n⟶ Safe."), &Value{}}, {"seen", text(""), &Value{Expression: "now()"}}},
			{id, {"bio", text(long + "old"), text(long + "new")}, {"photo", text("\xff\x00"), text("好")}},
		},
		Cascades: []Cascade{{"posts", Count{80, AtLeast}, Exactly(1)}, {"votes", Count{}, Exactly(0)}},
		Triggers: []string{"audit", "touch"},
	}}}}}
	golden.Assert(t, say(t, p, words.Person)+say(t, p, words.Chinese), "rows.golden")
}
