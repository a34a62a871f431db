package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/fault"
)

// where spells out a target without relying on the label's form.
func where(t Target) string {
	if t.Engine == SQLite {
		return "sqlite " + t.Database
	}
	return strings.Join(strings.Fields(fmt.Sprint(t.Engine, " ", t.Host, " ", t.Instance, " ", t.Port, " ", t.Database)),
		" ")
}

var forms = []struct{ text, where, user, password string }{
	{"postgresql://app:pw@db.example/shop", "postgres db.example 5432 shop", "app", "pw"},
	{
		" \"MySQL://app:123#s s@好:x@db.example:3307/shop\"\r\n",
		"mysql db.example 3307 shop",
		"app",
		"123#s s@好:x",
	},
	{
		"mysql://u@tenant#cluster:100%@[::1]/%E8%AE%A2%E5%8D%95?sslmode=require",
		"mysql ::1 3306 订单",
		"u@tenant#cluster",
		"100%",
	},
	{"sqlserver://sa:p%40ss%2F+@10.0.0.5/erp", "sqlserver 10.0.0.5 1433 erp", "sa", "p@ss/+"},
	{"mariadb://root:@localhost", "mariadb localhost 3306", "root", ""},
	{"mysql://app:a/b?c@db/x", "mysql db 3306 x", "app", "a/b?c"},
	{"mysql://app:12/ab@db/x", "mysql db 3306 x", "app", "12/ab"},
	{"mysql://app:p@ss?w@db/x", "mysql db 3306 x", "app", "p@ss?w"},
	{"postgres://db:5432/x?user=me@corp&password=a+b", "postgres db 5432 x", "me@corp", "a+b"},
	{
		"postgresql+asyncpg://app:pw@[fe80::1%25eth0]:6432/x?pgbouncer=true",
		"postgres fe80::1%eth0 6432 x",
		"app",
		"pw",
	},

	{
		"\ufeffexport DATABASE_URL='postgres://app:pw@db/x' # live\r\n",
		"postgres db 5432 x",
		"app",
		"pw",
	},
	{
		"# live\r\nDATABASE_URL = postgres://app:a #b@db/x\r\n\r\n",
		"postgres db 5432 x",
		"app",
		"a #b",
	},
	{"DB=postgres://app:pw@db/x # live", "postgres db 5432 x", "app", "pw"},
	{"\u200b“postgres://app:pw@db/x”\u00a0", "postgres db 5432 x", "app", "pw"},
	{"psql 'postgres://app:pw@db/x'", "postgres db 5432 x", "app", "pw"},
	{`$env:DSN = "app:pw@tcp(db)/x"`, "mysql db 3306 x", "app", "pw"},
	{"  url: jdbc:mysql://db/x?useUnicode=true&amp;user=app", "mysql db 3306 x", "app", ""},
	{
		`"Default": "Server=.\\SQLEXPRESS;Database=x;User Id=sa;Password=pw",`,
		"sqlserver localhost SQLEXPRESS 0 x",
		"sa",
		"pw",
	},
	{
		"ConnectionStrings__Main=Host=db;Username=app;\r\n  Password=pw",
		"postgres db 5432",
		"app",
		"pw",
	},

	{
		"jdbc:mysql://db:3307/x?serverTimezone=GMT%2B8&user=app&password=p@ss",
		"mysql db 3307 x",
		"app",
		"p@ss",
	},
	{"jdbc:p6spy:mariadb://db/x", "mariadb db 3306 x", "", ""},
	{
		`jdbc:sqlserver://db\ERP;databaseName=x;user=sa;password={a;b}}@/}`,
		"sqlserver db ERP 0 x",
		"sa",
		"a;b}@/",
	},
	{
		"jdbc:sqlserver://;serverName=db;portNumber=1500;instanceName=ERP",
		"sqlserver db ERP 1500",
		"",
		"",
	},
	{
		"jdbc:sqlserver://db;integratedSecurity=true;authenticationScheme=NTLM;domain=CORP;user=ada;password=pw",
		"sqlserver db 1433",
		`CORP\ada`,
		"pw",
	},
	{"jdbc:jtds:sqlserver://db:1500/x;domain=CORP;user=ada", "sqlserver db 1500 x", `CORP\ada`, ""},
	{"sqlserver://db:1433;database=x;user=sa;password=p@ss", "sqlserver db 1433 x", "sa", "p@ss"},
	{"sqlserver://sa:12;a=b@db/x", "sqlserver db 1433 x", "sa", "12;a=b"},
	{"sqlserver://CORP%5Cada:pw@db/ERP?database=x", "sqlserver db ERP 0 x", `CORP\ada`, "pw"},
	{
		"mssql+pyodbc:///?odbc_connect=DRIVER%3D%7BODBC+Driver+18%7D%3BSERVER%3Ddb%2C1500%3BUID%3Dsa%3BPWD%3Da%2Bb",
		"sqlserver db 1500",
		"sa",
		"a+b",
	},

	{`Server=tcp:db,1500;Initial Catalog=x;User ID=sa;Password="a;""b";Integrated ` +
		`Security=False`, "sqlserver db 1500 x", "sa", `a;"b`},
	{
		"Server=db;Database=x;User Id=sa;Password=a b=c;TrustServerCertificate=True",
		"sqlserver db 1433 x",
		"sa",
		"a b=c",
	},
	{"server=db; port=3306; database=x; uid=app; pwd='a;b'", "mysql db 3306 x", "app", "a;b"},
	{"Driver={PostgreSQL Unicode};Server=db;Port=6000;Uid=app", "postgres db 6000", "app", ""},
	{"mysql:host=db;dbname=x", "mysql db 3306 x", "", ""},
	{"postgres:Server=db;Database=x", "postgres db 5432 x", "", ""},
	{
		`host=db port = 6432 dbname=x user=app password='a \'b;' TimeZone=Asia/Shanghai`,
		"postgres db 6432 x",
		"app",
		"a 'b;",
	},
	{"password='a;b c' host=::1", "postgres ::1 5432", "", "a;b c"},

	{
		"app:p%40/s?@s@tcp(db:3307)/x?parseTime=true&loc=Asia%2FShanghai",
		"mysql db 3307 x",
		"app",
		"p%40/s?@s",
	},
	{"mysql:pw@tcp([::1]:3307)/", "mysql ::1 3307", "mysql", "pw"},
	{"app:pw@/x", "mysql 127.0.0.1 3306 x", "app", "pw"},
	{"mysql://app:p%40@tcp(db)/x", "mysql db 3306 x", "app", "p@"},

	{"app@unix(/run/mysqld/mysqld.sock)/x", "mysql /run/mysqld/mysqld.sock 3306 x", "app", ""},
	{
		"mysql+pymysql://app:pw@/x?unix_socket=/tmp/mysql.sock",
		"mysql /tmp/mysql.sock 3306 x",
		"app",
		"pw",
	},
	{
		"postgres://app@localhost/x?host=/cloudsql/p:r:i/",
		"postgres /cloudsql/p:r:i 5432 x",
		"app",
		"",
	},
	{"postgres://%2Frun%2Fpostgresql/x", "postgres /run/postgresql 5432 x", "", ""},
	{"host=/tmp/.s.PGSQL.5433 dbname=x", "postgres /tmp 5433 x", "", ""},

	{"sqlite:///data/a #1.db", "sqlite /data/a #1.db", "", ""},
	{"sqlite:////data/a.db?mode=ro", "sqlite /data/a.db", "", ""},
	{"sqlite:///./a.db", "sqlite /workspace/a.db", "", ""},
	{"sqlite://a.db", "sqlite /workspace/a.db", "", ""},
	{"sqlite:///~/a.db", "sqlite /home/dev/a.db", "", ""},
	{"sqlite+aiosqlite:///a.db", "sqlite /workspace/a.db", "", ""},
	{"sqlite:///D:/数据/app.db", "sqlite D:/数据/app.db", "", ""},
	{`sqlite:///\\nas\share\a.db`, `sqlite \\nas\share\a.db`, "", ""},
	{`jdbc:sqlite:C:\a.db`, `sqlite C:\a.db`, "", ""},
	{"jdbc:sqlite:file:a.db?cache=shared", "sqlite /workspace/a.db", "", ""},
	{"file:./dev.db", "sqlite /workspace/dev.db", "", ""},
	{"Data Source=my app.db;Cache=Shared", "sqlite /workspace/my app.db", "", ""},
	{"data/a.db?_journal=WAL", "sqlite /workspace/data/a.db", "", ""},
	{"data/why?.db", "sqlite /workspace/data/why?.db", "", ""},
	{"data/a.sqlite3", "sqlite /workspace/data/a.sqlite3", "", ""},
}

func TestParseReadsStringsAsPeoplePasteThem(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	for _, test := range forms {
		target, login, err := Parse(test.text, "/workspace")
		if err != nil || where(target) != test.where ||
			login != (Login{User: test.user, Password: test.password}) {
			t.Errorf("%s: got %s, %+v, %v", test.text, where(target), login, err)
		}
	}
}

var refusals = []struct{ text, cause string }{
	{" \r\n", "empty"},
	{"hunter2", "known form"},
	{"oracle://app:hunter2@db/x", "type"},
	{"jdbc:oracle:thin:app/hunter2@db", "type"},
	{"Server=db;Database=x;User Id=app;Password=hunter2", "in front"},
	{"mysql://db/x\nmysql://hunter2@db2/x", "one line"},
	{"mysql://app:12/hunter2@db", "%2F"},
	{"mysql://app:p@hunter2?a=b@db/x", "%3F"},
	{"mysql://app:p@ss/hunter2@bad host", "unclear"},
	{"mysql://CORP/ada:hunter2@db", "unclear"},
	{"postgres://a:1,b:2/x?password=p@hunter2", "unclear"},
	{"mysql://app:hunter2", "port"},
	{"mysql://app:hunter2@/x", "host"},
	{"mysql://app:hunter2@127.1/x", "host"},
	{"mysql://db/x&password=hunter2", "separator"},
	{"host=db dbname= password=hunter2", "separator"},
	{"host=db password=a hunter2", "single quotes"},
	{"host=db password='hunter2", "close"},
	{"Server=db,1;Password=a;hunter2", "semicolon"},
	{"Server=db,1;Password=a;Server=hunter2", "twice"},
	{"Server=db,1;Port=2", "two different ports"},
	{"mysql://db/x?sslmode=hunter2", "sslmode"},
	{"app@tcp(db)/x?tls=hunter2", "unknown value"},
	{`mysql://db/x?ssl={"ca":"hunter2"}`, "unknown value"},
	{"postgres://app:hunter2@a:5432,b:5432/x", "several hosts"},
	{"jdbc:mysql:loadbalance://a,b/x", "several hosts"},
	{"Server=a,1;Failover Partner=hunter2", "several hosts"},
	{"Server=db;Trusted_Connection=True", "integrated security"},
	{"Server=db,1;Authentication=Active Directory Password;Password=hunter2", "Azure AD"},
	{"sqlserver://ada:hunter2@db?authentication=ntlm", "domain"},
	{`Server=(localdb)\hunter2`, "LocalDB"},
	{"service=hunter2", "never read"},
	{"host=db hostaddr=10.0.0.1", "another address"},
	{"postgres://db/x?options=-c%20role%3Dhunter2", "another role"},
	{"jdbc:mysql:///x?cloudSqlInstance=hunter2", "connector"},
	{"jdbc:sqlserver://db;trustStore=hunter2", "PEM"},
	{"host=db sslkey=hunter2", "both"},
	{"host=db sslcrl=hunter2", "revoked"},
	{"host=db ssl_min_protocol_version=TLSv1.3", "1.3"},
	{"sqlite:///:memory:", "file"},
	{"file:a?mode=memory", "file"},
	{"Data Source=a.db;Password=hunter2", "encrypted"},
}

func TestParseNamesTheCauseAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	for _, test := range refusals {
		target, _, err := Parse(test.text, "/workspace")
		if !fault.Is(err, fault.InvalidInput) || !strings.Contains(err.Error(), test.cause) ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, %v", test.text, target, err)
		}
	}
}

func TestEncryptionIsNeverWeakerThanAsked(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]TLS{
		"host=db sslmode=allow":                                                  {},
		"host=db sslmode=disable sslrootcert=ca.pem":                             {Mode: TLSDisable},
		"host=db sslrootcert=system":                                             {Mode: TLSVerifyFull},
		"host=db sslmode=require channel_binding=require":                        {Mode: TLSVerifyFull},
		"host=db sslmode=verify-full sslrootcert=ca sslcert=c sslkey=/k":         {TLSVerifyFull, "/w/ca", "/w/c", "/k"},
		"jdbc:postgresql://db/x?ssl=true":                                        {Mode: TLSVerifyFull},
		"jdbc:postgresql://db/x?ssl=true&sslmode=prefer":                         {Mode: TLSRequire},
		"postgres://db?ssl=1&sslfactory=org.postgresql.ssl.NonValidatingFactory": {Mode: TLSRequire},
		"jdbc:mysql://db/x?useSSL=false&requireSSL=false":                        {Mode: TLSDisable},
		"jdbc:mysql://db/x?useSSL=true&requireSSL=false":                         {Mode: TLSRequire},
		"jdbc:mysql://db/x?useSSL=true&verifyServerCertificate=true":             {Mode: TLSVerifyCA},
		"jdbc:mysql://db/x?sslMode=VERIFY_IDENTITY&useSSL=false":                 {Mode: TLSVerifyFull},
		"jdbc:mariadb://db/x?useSsl=true":                                        {Mode: TLSVerifyFull},
		"jdbc:mariadb://db/x?sslMode=trust":                                      {Mode: TLSRequire},
		"mysql://db/x?ssl-mode=REQUIRED":                                         {Mode: TLSRequire},
		"mysql+pymysql://db/x?ssl_ca=ca.pem":                                     {Mode: TLSVerifyCA, CAFile: "/w/ca.pem"},
		"mysql://db/x?sslaccept=strict&sslcert=ca.pem":                           {Mode: TLSVerifyFull, CAFile: "/w/ca.pem"},
		"mysql://db/x?sslaccept=accept_invalid_certs&sslcert=ca.pem":             {Mode: TLSRequire},
		`mysql://db/x?ssl={"rejectUnauthorized":true}`:                           {Mode: TLSVerifyFull},
		`mysql://db/x?ssl={"rejectUnauthorized":false}`:                          {Mode: TLSRequire},
		"tcp(db)/x?tls=true":                                                     {Mode: TLSVerifyFull},
		"tcp(db)/x?tls=skip-verify":                                              {Mode: TLSRequire},
		"Server=db;Encrypt=True":                                                 {Mode: TLSVerifyFull},
		"Server=db;Encrypt=yes;TrustServerCertificate=yes":                       {Mode: TLSRequire},
		"Server=db;Encrypt=Strict;TrustServerCertificate=True":                   {Mode: TLSVerifyFull},
		"Server=db;Encrypt=False;TrustServerCertificate=False":                   {},
		"Server=db;Port=3306;SslMode=VerifyCA":                                   {Mode: TLSVerifyCA},
		"Host=db;Port=5432;SSL Mode=Require;Trust Server Certificate=false":      {Mode: TLSVerifyFull},
	} {
		if target, _, err := Parse(text, "/w"); err != nil || target.TLS != want {
			t.Errorf("%s: got %+v, %v", text, target.TLS, err)
		}
	}
}

func TestTheSchemaAndTheReplicaAreKept(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]Target{
		"postgres://db/x?schema=Sales":                                {SearchPath: `"Sales"`},
		"jdbc:postgresql://db/x?currentSchema=a,b":                    {SearchPath: "a,b"},
		"postgres://db/x?options=-c+work_mem%3D1MB+-csearch_path%3Da": {SearchPath: "a"},
		"Server=db;Search Path=a":                                     {SearchPath: "a"},
		"mysql://db/x?schema=public":                                  {},
		"Server=db;ApplicationIntent=ReadOnly":                        {ReadIntent: true},
	} {
		if got, _, err := Parse(text, ""); err != nil || got.SearchPath != want.SearchPath ||
			got.ReadIntent != want.ReadIntent {
			t.Errorf("%s: got %#v, %v", text, got, err)
		}
	}
}

func TestParseAsSuppliesTheEngineButOverrulesNone(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		engine     Engine
		text, want string
	}{
		{MySQL, "Server=db;Database=x", "mysql db 3306 x"},
		{SQLServer, "Server=db;Port=5432", "sqlserver db 5432"},
		{MariaDB, "app@tcp(db)/x", "mariadb db 3306 x"},
		{SQLite, "data/shop", "sqlite /w/data/shop"},
		{MySQL, "postgres://db/x", "0"},
	} {
		if got, _, err := ParseAs(test.engine, test.text, "/w"); where(got) != test.want ||
			(err != nil) != (got == Target{}) {
			t.Errorf("%s: got %s, %v", test.text, where(got), err)
		}
	}
}

func TestARelativeSQLitePathIsFoundWhereItsFrameworkLooks(t *testing.T) {
	t.Parallel()
	workspace, both := t.TempDir(), filepath.Join(t.TempDir(), "both.db")
	for _, file := range []string{filepath.Join(workspace, "app.db"), filepath.Join(workspace, "prisma/dev.db"),
		filepath.Join(workspace, both), both} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for text, want := range map[string]string{"sqlite:///app.db": "app.db", "file:./dev.db": "prisma/dev.db"} {
		if got, _, err := Parse(text, workspace); err != nil ||
			got.Database != filepath.Join(workspace, want) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	if got, _, err := Parse("sqlite://"+both, workspace); err == nil {
		t.Errorf("two files fit, yet got %v", got)
	}
}

func TestTheHostFieldTakesWhatIsAttachedToIt(t *testing.T) {
	t.Parallel()
	for fields, want := range map[Fields]string{
		{Engine: "mssql", Host: `db\ERP`}:                 "sqlserver db ERP 0",
		{Engine: "mssql", Host: `db\ERP, 1500`}:           "sqlserver db ERP 1500",
		{Engine: "mssql", Host: `db\MSSQLSERVER`}:         "sqlserver db 1433",
		{Engine: "mysql", Host: "db:3307", Port: "3307"}:  "mysql db 3307",
		{Engine: "mysql", Host: "::1", Port: " 3307 "}:    "mysql ::1 3307",
		{Engine: "postgres", Host: "/run/postgresql/"}:    "postgres /run/postgresql 5432",
		{Engine: "mysql", Host: `db\ERP`}:                 "0",
		{Engine: "mssql", Host: "/tmp/a.sock"}:            "0",
		{Engine: "mysql", Host: "db", SSLMode: "perhaps"}: "0",
	} {
		if got, err := fields.Target(""); where(got) != want || (err != nil) != (got == Target{}) {
			t.Errorf("%+v: got %s, %v", fields, where(got), err)
		}
	}
}

func TestWhatSurroundsAServerURLIsNotItsDatabase(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"postgres://u:pw@localhost:1/db # prod password hunter2",
		"postgres://u:pw@localhost:1/db;", "dbname=db port=1 user=u", "postgres:///db?port=1"} {
		if target, _, err := Parse(text, ""); err != nil ||
			target.String() != "postgres://localhost:1/db" {
			t.Errorf("%s: got %v, %v", text, target, err)
		}
	}
}
