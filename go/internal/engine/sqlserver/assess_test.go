package sqlserver

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestABatchIsAssessedStatementByStatement(t *testing.T) {
	t.Parallel()
	for sql, want := range map[string]string{
		"CREATE INDEX i ON s.t (a) CREATE CLUSTERED INDEX j ON [u v] (a)":     "CREATE INDEX t,CREATE CLUSTERED INDEX u v",
		"CREATE INDEX i ON t (a) WITH (ONLINE=ON) ALTER INDEX j ON u REBUILD": "REBUILD u",
		"IF 1 = 1 ALTER TABLE t ALTER COLUMN a bigint PRINT 1":                "ALTER COLUMN t",
		"ALTER TABLE t WITH CHECK ADD FOREIGN KEY (a) REFERENCES u":           "ADD CONSTRAINT t",
		"ALTER TABLE t WITH NOCHECK ADD FOREIGN KEY (a) REFERENCES u":         "ALTER TABLE t",
		"ALTER TABLE t WITH CHECK CHECK CONSTRAINT k":                         "CHECK CONSTRAINT t",
		"DROP TABLE IF EXISTS t KILL 57 KILL 58 WITH STATUSONLY":              "kill 57",
		"CREATE PROCEDURE p AS ALTER TABLE t ADD a int KILL 57":               "",
	} {
		assessment := new(conn).Assess(t.Context(), parse(t, sql, nil))
		var got []string
		for _, impact := range assessment.Impacts {
			got = append(got, fmt.Sprint(impact.Cause, " ", impact.Table.Name))
		}
		for _, kill := range assessment.Kills {
			got = append(got, "kill "+kill.ID)
		}
		assert.Check(t, strings.Join(got, ",") == want, "%s: %q", sql, got)
	}
}
