package discover

import (
	"maps"
	"testing"
)

func (f files) and(more files) files {
	both := files{}
	maps.Copy(both, f)
	maps.Copy(both, more)
	return both
}

// wantFirst checks the automatic candidate, and that a scan starts with the same.
func wantFirst(t *testing.T, name string, project files, want string, problems ...string) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		workspace := project.create(t)
		example{want: []string{want}, problems: problems}.check(t, workspace, Automatic(workspace))
		if got := describe(
			workspace,
			Scan(t.Context(), workspace),
		); len(got) == 0 ||
			got[0] != want {
			t.Errorf("a scan finds %q", got)
		}
	})
}

func TestAStrongerFileOverridesSingleVariables(t *testing.T) {
	t.Parallel()
	wantFirst(
		t,
		"one of a family",
		files{".env": shopVariables + "DB_PASSWORD=x", ".env.local": "DB_HOST=mine\nDB_PASSWORD="},
		".env.local DB_* mysql://mine:3306/shop app:",
	)
	wantFirst(
		t,
		"a placeholder",
		files{".env": "PW=x\nDSN=mysql://u:${PW}@${H}/d", ".env.local": "PW=pw\nH=h"},
		".env DSN mysql://h:3306/d u:pw",
	)
	wantFirst(
		t,
		"no .env",
		files{".env.local": "DSN=mysql://h/d"},
		".env.local DSN mysql://h:3306/d :",
	)
	scanEach(t, []example{
		{
			"the overridden database comes later",
			files{".env": "DSN=mysql://a/a", ".env.local": "DSN=mysql://b/b"},
			[]string{".env.local DSN mysql://b:3306/b :", ".env DSN mysql://a:3306/a :"},
			nil,
		},
		{
			"an overridden password is dropped",
			files{".env": "DSN=mysql://u:old@a/a", ".env.local": "DSN=mysql://u@a/a"},
			[]string{".env.local DSN mysql://a:3306/a u:"},
			nil,
		},
		{
			"other files see the winner",
			files{
				".env":            "H=a",
				".env.local":      "H=b",
				"application.yml": "url: jdbc:mysql://${H}/d",
			},
			[]string{"application.yml  mysql://b:3306/d :"},
			nil,
		},
		{
			"a profile's local file",
			files{".env.staging": shopVariables, ".env.staging.local": "DB_PASSWORD=pw"},
			[]string{".env.staging DB_* mysql://db:3306/shop app:pw"},
			nil,
		},
	})
}

func TestSymfonysParametersAreFilled(t *testing.T) {
	t.Parallel()
	for url, want := range map[string]string{
		"sqlite:///%kernel.project_dir%/data/app.sqlite":                  "sqlite:///WS/data/app.sqlite :",
		"sqlite:////%kernel.project_dir%/a.db":                            "sqlite:///WS/a.db :",
		"pdo-sqlite://%kernel.project_dir%/a.db":                          "sqlite:///WS/a.db :",
		"sqlite:///%kernel.project_dir%/var/data_%kernel.environment%.db": "sqlite:///WS/var/data_dev.db :",
		"sqlite:///%kernel.cache_dir%/a.db":                               "sqlite:///WS/var/cache/dev/a.db :",
		"mysql://u:a%%40b%2Fc.d%21@%env(string:H)%/d":                     "mysql://h:3306/d u:a@b/c.d!",
	} {
		wantFirst(
			t,
			url,
			files{"symfony.lock": "", ".env": "H=h\nDATABASE_URL=\"" + url + `"`},
			".env DATABASE_URL "+want,
		)
	}
	scanEach(t, []example{
		{
			"in a subfolder",
			files{"api/.env": "DATABASE_URL=sqlite:///%kernel.project_dir%/a.db"},
			[]string{"api/.env DATABASE_URL sqlite:///WS/api/a.db :"},
			nil,
		},
		{
			"an unknown one",
			files{".env": "DATABASE_URL=sqlite:///%app.data_dir%/a.db"},
			nil,
			[]string{".env: placeholder"},
		},
		{
			"Java's",
			files{"application.yml": "url: jdbc:sqlite:${user.dir}/a.db"},
			[]string{"application.yml  sqlite:///WS/a.db :"},
			nil,
		},
		{
			".NET's",
			files{"appsettings.json": `{"ConnectionString": "Data Source=|DataDirectory|a.db"}`},
			nil,
			[]string{"appsettings.json: placeholder"},
		},
	})
}

func TestSectionsAndDottedKeysAreRead(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ env, want string }{
		"ThinkPHP 6": {"APP_DEBUG = true\n[APP]\nTYPE = x\n\n[DATABASE]\nTYPE = mysql\nHOSTNAME = db ; main\n" +
			"DATABASE = shop\nUSERNAME = app\n" +
			"PASSWORD = $PW#1\nHOSTPORT = 3307\n\n[REDIS]\nHOSTNAME = cache\nPASSWORD = other",
			"mysql://db:3307/shop app:$PW#1"},
		"in lower case": {"[database]\ntype = pgsql\nhostname = db\ndatabase = shop\nusername = app\n" +
			"password = \"a;b\" ; old", "postgres://db:5432/shop app:a;b"},
		"a file": {"[DATABASE]\nTYPE = sqlite\nHOSTNAME = 127.0.0.1\nDATABASE = a.db", "sqlite:///WS/a.db :"},
		"CodeIgniter": {"database.default.hostname = db\ndatabase.default.database = shop\n" +
			"database.default.DBDriver = Postgre\n" +
			"database.tests.hostname = other", "postgres://db:5432/shop :"},
		"Strapi": {"DATABASE_CLIENT=sqlite\nDATABASE_HOST=\nDATABASE_FILENAME=.tmp/data.db", "sqlite:///WS/.tmp/data.db :"},
	} {
		wantFirst(t, name, files{".env": test.env}, ".env DATABASE_* "+test.want)
	}
}
