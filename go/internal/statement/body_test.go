package statement_test

import "testing"

func TestARoutineInJavaScriptIsAWrite(t *testing.T) {
	t.Parallel()
	for definition, want := range map[string]string{
		"CREATE FUNCTION `j`() RETURNS int\n    LANGUAGE JAVASCRIPT\n" +
			"AS $$ session.runSql(\"KILL 7\"); return 1 $$": "it uses LANGUAGE JAVASCRIPT",
		"CREATE FUNCTION `s`() RETURNS int RETURN (SELECT count(*) FROM code " +
			"WHERE language = 'javascript')": "",
	} {
		if got := mysql.JudgeBody(definition).Write.String(); got != want {
			t.Errorf("%s: got %q", definition, got)
		}
	}
}
