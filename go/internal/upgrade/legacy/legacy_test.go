package legacy

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

const sample = "testdata/home/storages/dsh-dbhub-live"

// folder makes a data folder with files given as name, content, name, content.
func folder(t *testing.T, files ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "storages", "dsh-dbhub-live")
	err := os.MkdirAll(dir, 0o700)
	for file := range slices.Chunk(files, 2) {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func read(t *testing.T, dir string) *Found {
	t.Helper()
	found, err := Read(dir)
	if err != nil || found == nil {
		t.Fatalf("got %v, %v", found, err)
	}
	return found
}

func TestEveryStoredShapeIsReadInDisplayOrder(t *testing.T) {
	t.Parallel()
	const shop = `D:\work\shop-api`
	exports, _ := filepath.Abs("testdata/home/out/导出")
	want := &Found{
		Preferences: source.Preferences{
			Disabled:             true,
			ShowSidebarEntry:     new(false),
			AnnounceAccessPolicy: new(true),
			ExportDir:            exports,
			DefaultMaxRows:       500,
		},
		Rows: []Row{
			{
				Connection: source.Connection{
					Handle:    "billing_xekjpw_uat-1snc",
					Workspace: "/srv/billing",
					Env:       "UAT",
					Access:    source.ReadOnly,
					Target: source.Target{
						Engine:   source.Postgres,
						Host:     "db.example",
						Port:     5432,
						Database: "billing",
						SSH:      source.SSH{Host: "jump.example", Port: 22, Auth: "password"},
					},
				},
				Login: source.Login{
					User:        "app",
					Password:    "p@ss",
					SSHUser:     "ops",
					SSHPassword: "pw2",
				},
				Aliases: []string{"billing_xekjpw_uat"},
			},
			{
				Connection: source.Connection{
					Handle:    "myapp_16aa96t",
					Workspace: "/Users/dev/myapp",
					Env:       "default",
					Access:    source.Ask,
					Target: source.Target{
						Engine: source.MySQL, Host: "127.0.0.1", Port: 3306, Database: "blog",
					},
				},
				Login: source.Login{User: "app", Password: "pw1"},
			},
			{
				Connection: source.Connection{
					Handle:    "my-shop-api_iqzr60_prod",
					Workspace: shop,
					Env:       "prod",
					Access:    source.ReadOnly,
					Target: source.Target{
						Engine:   source.MySQL,
						Host:     "db.example",
						Port:     3307,
						Database: "shop",
						SSH: source.SSH{
							Host:      "jump.example",
							Port:      2200,
							Auth:      "key",
							KeyPath:   "~/.ssh/deploy",
							ProxyJump: "me@edge.example:2222",
						},
					},
				},
				Login: source.Login{User: "app", SSHUser: "ops"},
				Refs: Refs{
					Password:      "DSH_DBHUB_DSN_0a1b2c3d4e",
					SSHPassphrase: "DSH_DBHUB_SSH_5f6a7b8c9d",
				},
			},
			{
				Connection: source.Connection{
					Handle:    "my-shop-api_iqzr60_env-lzjf",
					Workspace: shop,
					Env:       "线上",
					Access:    source.Ask,
					Target: source.Target{
						Engine: source.MariaDB, Host: "db.example", Port: 3306, Database: "shop",
					},
				},
				Login: source.Login{User: "app"},
			},
		},
	}
	if got := read(t, sample); !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestAFolderWithoutOldFilesHoldsNothing(t *testing.T) {
	t.Parallel()
	if found, err := Read(folder(t, "runtime.json", "{}")); found != nil || err != nil {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestTheFileIsReadHoweverAnEditorSavedIt(t *testing.T) {
	t.Parallel()
	const content = "{\r\n\"/w\": {\"dsn\": \"mysql://app:密码@db/x\"}}"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
	for _, saved := range []string{"\ufeff" + content, utf16} {
		if rows := read(
			t,
			folder(t, credentialsFile, saved),
		).Rows; len(rows) != 1 ||
			rows[0].Login.Password != "密码" {
			t.Errorf("got %+v", rows)
		}
	}
}

func TestAnUnparsableFileIsAnErrorThatQuotesNothing(t *testing.T) {
	t.Parallel()
	for content, cause := range map[string]string{
		"": "line 1", "{\n\"/w\": ~}": "line 2", "[]": "object", "null": "object",
		"{\"/w\": {\"dsn\": \"mysql://app:\xc3\xdc@db\"}}": "UTF-8",
	} {
		if _, err := Read(
			folder(t, credentialsFile, content),
		); !fault.Is(err, fault.StoreError) || !strings.Contains(err.Error(), cause) ||
			strings.Contains(err.Error(), "~") {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestABadRowIsNamedAndHidesNoOther(t *testing.T) {
	t.Parallel()
	const dsn = `"dsn": "mysql://app:hunter2@db/x"`
	for _, test := range []struct{ row, cause string }{
		{`"hunter2"`, "not an object"},
		{`{"dsn": "oracle://app:hunter2@db/x"}`, "type"},
		{`{"dsn": "mysql://app:12/hunter2@db"}`, "unclear"},
		{`{"dsn": "sqlite:///:memory:"}`, "file"},
		{`{"dsn": "sqlserver://db/x?authentication=azure-active-directory-access-token"}`, "Azure AD"},
		{`{"dsn": "Server=db,1;Password=${DSH_DBHUB_DSN}"}`, "reference is gone"},
		{`{` + dsn + `, "dsnPasswordRef": "hunter2"}`, "did not store"},
		{`{` + dsn + `, "ssh": "hunter2"}`, "ssh block"},
		{`{` + dsn + `, "ssh": {}}`, "no user"},
		{`{` + dsn + `, "ssh": {"user": "hunter2", "auth": "key"}}`, "host"},
		{`{` + dsn + `, "ssh": {"host": "j", "user": "hunter2", "auth": "key", "port": 70000}}`, "port"},
		{`{` + dsn + `, "ssh": {"host": "j", "user": "hunter2", "auth": "password"}}`, "neither"},
	} {
		found := read(
			t,
			folder(
				t,
				credentialsFile,
				`{"/w": {"environments": {"bad": `+test.row+`, "good": {`+dsn+`}}}}`,
			),
		)
		problem := phrase.Join("\n", found.Problems...).String()
		if len(found.Rows) != 1 || !strings.Contains(problem, `"bad" of workspace /w`) ||
			!strings.Contains(problem, test.cause) ||
			strings.Contains(problem, "hunter2") {
			t.Errorf("%s: got %d rows and %q", test.row, len(found.Rows), problem)
		}
	}
}

func TestNamesThatCollideGiveNoAliasAndNoSecondRow(t *testing.T) {
	t.Parallel()
	const row = `{"dsn": "mysql://db/x"}`
	found := read(
		t,
		folder(
			t,
			credentialsFile,
			`{"/w": {"environments": {"UAT": `+row+`, "uat": `+row+`, "uat ": `+row+`}}}`,
		),
	)
	if len(found.Rows) != 2 || found.Rows[0].Aliases != nil || len(found.Problems) != 1 {
		t.Errorf("got %+v", found)
	}
}

func TestADSNMeansWhatItMeantToDBHub(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	dir := folder(t, "old.db", "")
	file := func(path string) source.Target { return source.Target{Engine: source.SQLite, Database: path} }
	postgres := func(tls source.TLS) source.Target {
		return source.Target{
			Engine:   source.Postgres,
			Host:     "db",
			Port:     5432,
			Database: "x",
			TLS:      tls,
		}
	}
	app := source.Login{User: "app"}
	for _, test := range []struct {
		dsn    string
		target source.Target
		login  source.Login
	}{
		{"mysql://app:1#@: 好%@[::1]:3307/%E8%AE%A2?useSSL=true&socket=/s",
			source.Target{Engine: source.MySQL, Host: "::1", Port: 3307, Database: "订"},
			source.Login{User: "app", Password: "1#@: 好%"}},
		{"postgres://app@db/x?schema=a&host=other&application_name=a@b", postgres(source.TLS{}), app},
		{"postgres://app@db/x?sslmode=require&sslrootcert=/ca&sslcert=/c",
			postgres(source.TLS{Mode: source.TLSRequire}), app},
		{"postgresql://app@db/x?sslmode=verify-ca&sslrootcert=ca&sslcert=/c&sslkey=~/k", postgres(source.TLS{
			Mode: source.TLSVerifyCA, CAFile: filepath.Join(dir, "ca"), CertFile: "/c", KeyFile: "/home/dev/k",
		}), app},
		{"jdbc:postgresql://db/x?user=app", postgres(source.TLS{}), app},
		{
			"sqlserver://ada:a;b=c@db:1433/x?instanceName=ERP&authentication=ntlm&domain=CORP" +
				"&applicationIntent=ReadOnly&database=y",
			source.Target{Engine: source.SQLServer, Host: "db", Instance: "ERP", Database: "x", ReadIntent: true,
				TLS: source.TLS{Mode: source.TLSDisable}},
			source.Login{User: `CORP\ada`, Password: "a;b=c"},
		},
		{"sqlserver://db;user=app;pwd=p@ss", source.Target{Engine: source.SQLServer, Host: "db", Port: 1433},
			source.Login{User: "app", Password: "p@ss"}},
		{dsn: "sqlite:///a/b%20%25%3F.db", target: file("/a/b%20%?.db")},
		{dsn: "sqlite:////a/b.db", target: file("/a/b.db")},
		{dsn: "sqlite:////old.db", target: file(filepath.Join(dir, "old.db"))},
		{dsn: "sqlite:///./x.db", target: file(filepath.Join(dir, "x.db"))},
		{dsn: "sqlite:///~/x.db", target: file("/home/dev/x.db")},
		{dsn: `sqlite:///C:\x.db`, target: file(`C:\x.db`)},
		{dsn: `sqlite:///\\nas\s\x.db`, target: file(`\\nas\s\x.db`)},
	} {
		target, login, err := readDSN(test.dsn, dir, "/w")
		if target.Options.Ignored = (source.Ignored{}); err != nil || target != test.target || login != test.login {
			t.Errorf("%s: got %#v, %+v, %v", test.dsn, target, login, err)
		}
	}
}

func TestADSNKeepsItsOptionsForTheSession(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		dsn     string
		options source.Options
		access  source.Access
	}{
		{"mysql://app@db/x?charset=latin1&parseTime=true", source.Options{Charset: "latin1"}, source.Ask},
		{"postgres://app@db/x?options=-c%20TimeZone%3DUTC", source.Options{Settings: "timezone=UTC"}, source.Ask},
		{"postgres://app@db/x?default_transaction_read_only=on", source.Options{ReadOnly: true}, source.ReadOnly},
		{"jdbc:postgresql://db/x?readOnly=true", source.Options{ReadOnly: true}, source.ReadOnly},
		{"sqlite:///a.db?immutable=1", source.Options{Immutable: true, ReadOnly: true}, source.ReadOnly},
		// This one was honoured as a request for a replica, beside the user's own choice of access.
		{"sqlserver://app@db/x?applicationIntent=ReadOnly", source.Options{}, source.Ask},
	} {
		got := read(t, folder(t, credentialsFile, `{"/w": {"dsn": "`+test.dsn+`"}}`)).Rows[0].Connection
		if got.Options != test.options || got.Access != test.access {
			t.Errorf("%s: got %+v, %s", test.dsn, got.Options, got.Access)
		}
	}
}

func TestResolveDecodesOnlyWhatWasCutOutOfADSN(t *testing.T) {
	t.Parallel()
	const stored = `{"/a": {"dsn": "mysql://app@db/x", "dsnPasswordRef": "DSH_DBHUB_DSN_1",
		"ssh": {"host": "j", "user": "ops", "auth": "password", "passwordRef": "DSH_DBHUB_SSH_2"}},
		"/b": {"dsn": "Server=db,1;Password=${DSH_DBHUB_DSN}", "dsnPasswordRef": "DSH_DBHUB_DSN_3"}}`
	values := map[string]string{
		"DSH_DBHUB_DSN_1": "p%2540",
		"DSH_DBHUB_SSH_2": "p%40",
		"DSH_DBHUB_DSN_3": `"a;""%40"`,
	}
	lookup := func(name string) (string, error) { return values[name], nil }
	rows := read(t, folder(t, credentialsFile, stored)).Rows
	for i, want := range []source.Login{
		{User: "app", Password: "p%40", SSHUser: "ops", SSHPassword: "p%40"}, {Password: `a;"%40`},
	} {
		if got, err := rows[i].Refs.Resolve(rows[i].Login, lookup); err != nil || got != want {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	delete(values, "DSH_DBHUB_SSH_2")
	if got, err := rows[0].Refs.Resolve(
		rows[0].Login,
		lookup,
	); !fault.Is(
		err,
		fault.SecretMissing,
	) {
		t.Errorf("a missing value gave %+v, %v", got, err)
	}
}

func TestPreferencesAreBoundedAndABadOneCostsNoOther(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	for _, test := range []struct {
		stored   string
		want     source.Preferences
		problems int
	}{
		{`{"defaultMaxRows": 0, "exportDir": ""}`, source.Preferences{}, 0},
		{`{"exportDir": "~"}`, source.Preferences{ExportDir: "/home/dev"}, 0},
		{`{"defaultMaxRows": 1e21, "exportDir": "~/out"}`,
			source.Preferences{DefaultMaxRows: 10_000, ExportDir: "/home/dev/out"}, 0},
		{`{"showSidebarEntry": "no", "exportDir": "/out"}`, source.Preferences{ExportDir: "/out"}, 1},
		{`{"defaultMaxRows": "50"}`, source.Preferences{DefaultMaxRows: 50}, 0},
		{`{`, source.Preferences{}, 1},
	} {
		if got := read(
			t,
			folder(t, preferencesFile, test.stored),
		); got.Preferences != test.want ||
			len(got.Problems) != test.problems {
			t.Errorf("%s: got %+v", test.stored, got)
		}
	}
}

func TestLeftoversAreTheFilesWithPlaintext(t *testing.T) {
	t.Parallel()
	for stored, want := range map[string]bool{
		`{"/w": {"dsn": "mysql://app:pw@db/x"}}`:                                  true,
		`{"/w": {"dsn": "mysql://app@db/x?password=pw"}}`:                         true,
		`{"/w": {"environments": {"a": {"ssh": {"passphrase": "pw"}}}}}`:          true,
		`{"/w": {"dsn": "mysql://app:pw`:                                          true,
		`{"/w": {"dsn": "mysql://app:@db/x", "dsnPasswordRef": "DSH_DBHUB_DSN"}}`: false,
		`{"/w": {"dsn": "Server=db,1;Password=${DSH_DBHUB_DSN};Database=x"}}`:     false,
	} {
		if got := Leftovers(folder(t, credentialsFile, stored)); (len(got) == 1) != want {
			t.Errorf("%s: got %v", stored, got)
		}
	}
	if dir := folder(
		t,
		tomlFile,
		"[[sources]]",
	); !slices.Equal(
		Leftovers(dir),
		[]string{filepath.Join(dir, tomlFile)},
	) {
		t.Errorf("got %v", Leftovers(dir))
	}
}
