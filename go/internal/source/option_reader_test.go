package source

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// spelled writes options as the tests expect them.
func spelled(o Options) string {
	var parts []string
	for _, part := range []struct {
		text  string
		holds bool
	}{
		{"read-only", o.ReadOnly},
		{"immutable", o.Immutable},
		{"charset " + o.Charset, o.Charset != ""},
		{"collation " + o.Collation, o.Collation != ""},
		{"ignored " + o.Ignored.Phrase().String(), o.Ignored != Ignored{}},
	} {
		if part.holds {
			parts = append(parts, part.text)
		}
	}
	for name, value := range o.Settings.All() {
		parts = append(parts, name+"="+value)
	}
	return strings.Join(parts, "; ")
}

func expectOptions(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if target, _, err := Parse(text, "/w"); err != nil || spelled(target.Options) != want {
			t.Errorf("%s:\n got %q, %v\nwant %q", text, spelled(target.Options), err, want)
		}
	}
}

func TestPostgresParametersBecomeSettings(t *testing.T) {
	t.Parallel()
	const url = "postgres://app:pw@db/x?"
	expectOptions(t, map[string]string{
		url + "options=-c TimeZone=Asia/Shanghai":                        "timezone=Asia/Shanghai",
		url + "options=-c%20TimeZone%3DEtc/GMT+8":                        "timezone=Etc/GMT+8",
		url + "options=-c+work_mem%3D1MB+--statement-timeout%3D5s":       "work_mem=1MB; statement_timeout=5s",
		url + "options=-csearch_path=a -cDateStyle=ISO, DMY":             "datestyle=ISO,DMY",
		url + `options=-c default_transaction_isolation=read\ committed`: "default_transaction_isolation=read committed",
		url + "TimeZone=UTC&DateStyle=ISO,+DMY&timezone=PRC":             "datestyle=ISO, DMY; timezone=PRC",
		url + "options=-c enable_seqscan=off -c hnsw.ef_search=100":      "enable_seqscan=off; hnsw.ef_search=100",
		url + "options=-c app.tenant_id=7f3a -c app.current_tenant=acme": "app.tenant_id=7f3a; app.current_tenant=acme",
		url + "client_encoding=GBK&standard_conforming_strings=on":       "",
		url + "options=-c standard_conforming_strings=off -e":            "ignored standard_conforming_strings, 1 unnamed",
		url + "options=-c default_transaction_read_only=off":             "ignored default_transaction_read_only",
		url + "options=endpoint%3Dep-1":                                  "ignored endpoint",
		"host=db password=pw TimeZone=PRC options='-c lock_timeout=1s'":  "timezone=PRC; lock_timeout=1s",
		"host=db password=pw options='-c app.tenant=acme'":               "app.tenant=acme",
		"Host=db;Username=a;Timezone=UTC;Options=-c jit=off":             "timezone=UTC; jit=off",
	})
}

func TestMySQLVariablesBecomeSettings(t *testing.T) {
	t.Parallel()
	const dsn, url, jdbc = "app:pw@tcp(db)/x?", "mysql://app:pw@db/x?", "jdbc:mysql://db/x?"
	const forced = jdbc + "forceConnectionTimeZoneToSession=true&connectionTimeZone="
	expectOptions(t, map[string]string{
		dsn + "time_zone=%27%2B08%3A00%27&sql_mode=%27%27":    "time_zone=+08:00; sql_mode=",
		dsn + "sql_mode=TRADITIONAL&foreign_key_checks=false": "sql_mode=TRADITIONAL; foreign_key_checks=0",
		dsn + "autocommit=0&sql_select_limit=5&character_set_client=gbk": "ignored autocommit, " +
			"sql_select_limit, character_set_client",
		url + "time_zone=+08:00": "time_zone=+08:00",
		url + "timezone=Z":       "ignored timezone",
		url + "init_command=SET+time_zone%3D%27%2B08%3A00%27":                      "time_zone=+08:00",
		url + "init_command=set @@session.time_zone := '+08:00'; SET jit=1":        "ignored jit; time_zone=+08:00",
		url + "init_command=SET SESSION sql_mode='A,B', unique_checks = 0;":        "sql_mode=A,B; unique_checks=0",
		url + "init_command=SET sql_mode=CONCAT(@@sql_mode, ',A'), wait_timeout=9": "ignored sql_mode",
		url + "init_command=SET GLOBAL time_zone='UTC', sql_mode=''":               "ignored init_command",

		url + "init_command=DELETE FROM t; SET sql_safe_updates=1": "ignored init_command; sql_safe_updates=1",

		url + "init_command=SET sql_mode='a''b', max_sort_length=4*4": "ignored sql_mode, max_sort_length",
		jdbc + "sessionVariables=sql_mode='A,B';group_concat_max_len=9,x_y=1": "ignored x_y; sql_mode=A,B; " +
			"group_concat_max_len=9",
		jdbc + "sessionVariables=optimizer_switch='mrr=off,skip_scan=on'": "optimizer_switch=mrr=off,skip_scan=on",
		jdbc + "sessionVariables=sql_mode=ANSI,sql_mode=DEFAULT":          "",
		jdbc + "serverTimezone=Asia/Shanghai":                             "ignored serverTimezone",
		forced + "GMT%2B8":                                                "time_zone=+08:00",
		forced + "UTC":                                                    "time_zone=+00:00",
		forced + "-03:30":                                                 "time_zone=-03:30",
		forced + "Asia/Shanghai":                                          "time_zone=Asia/Shanghai",
		forced + "LOCAL":                                                  "ignored connectionTimeZone",
	})
}

func TestBytesPassThroughOnlyWhereTheApplicationsDo(t *testing.T) {
	t.Parallel()
	expectOptions(t, map[string]string{
		"mysql://db/x?charset=latin1":                                "charset latin1",
		"mariadb://db/x?charset=LATIN1&collation=latin1_bin":         "charset latin1; collation latin1_bin",
		"mysql:host=db;dbname=x;charset=latin1":                      "charset latin1",
		"tcp(db)/x?collation=latin1_swedish_ci":                      "charset latin1; collation latin1_swedish_ci",
		"jdbc:mariadb://db/x?initSql=SET NAMES 'latin1'":             "charset latin1",
		"mysql://db/x?charset=latin1&init_command=SET NAMES utf8mb4": "",
		"mysql://db/x?init_command=SET NAMES utf8 COLLATE utf8_bin":  "collation utf8mb4_bin",
		"tcp(db)/x?charset=utf8mb4,utf8&collation=utf8mb4_bin":       "collation utf8mb4_bin",
		"jdbc:mysql://db/x?characterEncoding=latin1":                 "",
		"jdbc:mysql://db/x?connectionCollation=latin1_bin":           "ignored connectionCollation",
		"mysql+pymysql://db/x?charset=latin1":                        "",
		"server=db;port=3306;charset=latin1":                         "",
		"mysql://db/x?charset=gbk":                                   "",
		"mysql://db/x?charset=cp1251":                                "",
		"mysql://db/x?charset=sjis&collation=sjis_bin":               "ignored collation",
		"mysql://db/x?charset=binary":                                "ignored charset",
		"mysql://db/x?collation=utf8mb4_bin,autocommit=1":            "ignored collation",
	})
}

func TestSQLitePragmasBecomeSettings(t *testing.T) {
	t.Parallel()
	expectOptions(t, map[string]string{
		"file:a.db?immutable=1":                                           "read-only; immutable",
		"file:a.db?immutable=0&mode=rwc":                                  "",
		"file:a.db?_foreign_keys=on&_cslike=1":                            "foreign_keys=on; case_sensitive_like=on",
		"./a.db?_fk=1":                                                    "foreign_keys=on",
		"file:a.db?_fk=false":                                             "foreign_keys=off",
		"file:a.db?_pragma=foreign_keys(0)&_pragma=busy_timeout(5)":       "foreign_keys=off",
		"file:a.db?_pragma=recursive_triggers%3Dtrue":                     "recursive_triggers=on",
		"jdbc:sqlite:a.db?foreign_keys=true&legacy_alter_table=on":        "foreign_keys=on; legacy_alter_table=on",
		"Data Source=a.db;Foreign Keys=False":                             "foreign_keys=off",
		"file:a.db?_fk=maybe&_pragma=writable_schema(1)&vfs=unix-dotfile": "ignored _fk, writable_schema, vfs",
	})
}

func TestAStringThatAsksForReadOnlyGetsIt(t *testing.T) {
	t.Parallel()
	cases := map[string]string{}
	for _, text := range []string{
		"postgres://db/x?default_transaction_read_only=on",
		"postgres://db/x?options=-c%20default_transaction_read_only%3Dtrue",
		"postgres://db/x?options=--default-transaction-read-only=y",
		"postgres://db/x?target_session_attrs=read-only",
		"jdbc:postgresql://db/x?readOnly=true&read_only=false",
		"jdbc:postgresql://db/x?targetServerType=secondary",
		"Host=db;Username=a;Password=pw;Target Session Attributes=Standby",
		"tcp(db)/x?transaction_read_only=1",
		"mariadb://db/x?tx_read_only='ON'",
		"jdbc:mysql://db/x?sessionVariables=transaction_read_only=1",
		"mysql://db/x?init_command=SET SESSION TRANSACTION READ ONLY",
		"Server=db;ApplicationIntent=ReadOnly",
		"mssql+pyodbc:///?odbc_connect=Server%3Ddb%3BApplicationIntent%3DReadOnly",
		"file:a.db?mode=ro",
		"file:a.db?_query_only=1",
		"file:a.db?_pragma=query_only(true)",
		"sqlite:///a.db?readonly",
		"jdbc:sqlite:a.db?open_mode=1",
		"Data Source=a.db;Mode=ReadOnly",
		"Data Source=a.db;Version=3;Read Only=True",
	} {
		cases[text] = "read-only"
	}
	expectOptions(t, cases)
}

func TestTuningIsDroppedAndAllElseIsNamed(t *testing.T) {
	t.Parallel()
	expectOptions(t, map[string]string{
		"postgres://db/x?pgbouncer=true&connection_limit=1&application_name=a&sslmode=require&readOnly=false": "",
		"postgres://db/x?target_session_attrs=prefer-standby&schema=a&":                                       "",
		"app:pw@tcp(db)/x?charset=utf8mb4&parseTime=True&loc=Local":                                           "",
		"jdbc:mysql://db/x?useUnicode=true&characterEncoding=utf8&useSSL=false&autoReconnect=true":            "",
		"Server=db;Password=pw;MultipleActiveResultSets=True;ApplicationIntent=ReadWrite":                     "",
		"file:a.db?cache=shared&_journal_mode=WAL&_busy_timeout=5000":                                         "",

		"mysql://app:pw@db/x?colour=red&colour=blue&schema=a": "ignored colour, schema",

		"Server=db,1;Password=pw;Current Language=Deutsch;Colour=red": "ignored Current Language, Colour",

		"file:a.db?_foreign_keys=1&nolock=1": "ignored nolock; foreign_keys=on",

		"mysql://db/x?a=1&b=1&c=1&d=1&e=1&f=1&g=1&h=1&i=1&j=1&k=1&l=1": "ignored a, b, c, d, e, f, g, h, i, j, 2 unnamed",
	})
}

func TestNoSecretIsStoredOrRepeated(t *testing.T) {
	t.Parallel()
	expectOptions(t, map[string]string{
		"Server=db,1;Password=a;hunter2=b;hunter3=c":                  "ignored 2 unnamed",
		"host=db password=a hunter.id=b":                              "ignored 1 unnamed",
		"postgres://db/x?password=a&hunter2":                          "ignored 1 unnamed",
		"postgres://db/x?hunter2&a:hunter2=b":                         "ignored 2 unnamed",
		"postgres://db/x?timezone=UTC;password=hunter2":               "ignored timezone",
		"postgres://db/x?options=-c app.k=hunter2 -c app.n=12345678":  "ignored app.k, app.n",
		"postgres://db/x?options=-c app.key_id=a hunter2=b":           "ignored app.key_id, 1 unnamed",
		"mysql://db/x?init_command=SET %40k='hunter2,sql_mode=a'":     "ignored init_command",
		"mysql://db/x?sessionVariables=optimizer_switch='pw=hunter2'": "ignored optimizer_switch",
		"file:a.db?_pragma=key('hunter2')":                            "ignored key",
	})
}

func TestNoPieceOfACutPasswordReachesTheOptions(t *testing.T) {
	t.Parallel()
	piece := rapid.StringMatching(`[a-z.]{0,3}zq[a-z0-9_.]{0,3}(\.id)?(=(zq|1|on)?)?`)
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(piece, 1, 4).Draw(t, "pieces")
		for form, separator := range map[string]string{
			"Host=db;Username=a;Password=a;%s;Pooling=true": ";",
			"host=db password=a %s":                         " ",
			"postgres://db/x?password=a&%s":                 "&",
			"jdbc:mysql://db/x?password=a&%s&user=a":        "&",
		} {
			text := fmt.Sprintf(form, strings.Join(pieces, separator))
			if target, _, _ := Parse(text, ""); strings.Contains(spelled(target.Options), "zq") {
				t.Errorf("%s: got %s", text, spelled(target.Options))
			}
		}
	})
}
