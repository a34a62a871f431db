package statement_test

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestCalledTellsARoutineFromAListOfColumns(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		isMySQL     bool
		sql, called string
	}{
		{false, "INSERT INTO s.t (a) VALUES (lower('A')) ON CONFLICT (a) DO UPDATE SET (a) = ROW(1) RETURNING (a)", ""},
		{false, "INSERT INTO t (a, b) VALUES (nextval('s'), audit(1))", "audit"},
		{false, "DELETE FROM t WHERE lo_unlink(o) = 1", "lo_unlink"},
		{false, "MERGE INTO t USING (VALUES (1)) v (a) ON true WHEN NOT MATCHED THEN INSERT (a) VALUES (v.a)", ""},
		{false, "COPY t (a) FROM stdin WITH (FORMAT csv);\n1\n\\.", ""},
		{false, "COPY t FROM stdin (FORMAT csv) WHERE audit(a);\n1\n\\.", "audit"},
		{true, "INSERT t (a) VALUE (1) ON DUPLICATE KEY UPDATE a = VALUES(a)", ""},
		{true, "UPDATE t SET a = NEXT VALUE FOR s, b = shop.audit(b)", "audit"},
		{true, "CREATE TABLE t (a enum('x'))", ""},
		{true, "CREATE TABLE t AS SELECT audit(1)", "audit"},
	} {
		dialect := postgres
		if test.isMySQL {
			dialect = mysql
		}
		script, err := dialect.Parse(test.sql, nil)
		assert.NilError(t, err)
		assert.Equal(t, script[0].Called(), test.called, test.sql)
	}
}
