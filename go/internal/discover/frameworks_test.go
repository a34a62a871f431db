package discover

import (
	"strings"
	"testing"
)

func prismaSchema(provider string) string {
	return "// datasource old { url = \"mysql://old/old\" }\ndatasource db {\n" +
		"  provider = \"" + provider + "\" // it's {so}\n  // url = \"mysql://old/old\"\n" +
		"  url = env(\"DATABASE_URL\")\n}\nmodel A { id Int @id }\n"
}

func TestScanReadsPrisma(t *testing.T) {
	t.Parallel()
	scanEach(t, []example{
		{
			"a literal URL",
			files{
				"schema.prisma": "datasource db {\n provider = \"postgresql\"\n" +
					" url = \"postgresql://u:a}b@db/shop?schema=public\"\n}",
			},
			[]string{"schema.prisma db postgres://db:5432/shop u:a}b"},
			nil,
		},
		{
			"a file beside the schema",
			files{
				"web/.env":                 "DATABASE_URL=file:./dev.db",
				"web/prisma/schema.prisma": prismaSchema("sqlite"),
				"web/prisma/dev.db":        sqliteHeader,
			},
			[]string{"web/.env DATABASE_URL sqlite:///WS/web/prisma/dev.db :"},
			nil,
		},
		{
			"no variable",
			files{"prisma/schema.prisma": prismaSchema("mysql")},
			nil,
			[]string{"prisma/schema.prisma: placeholder"},
		},
		{
			"another kind of database",
			files{"prisma/schema.prisma": prismaSchema("mongodb")},
			nil,
			nil,
		},
	})
}

func TestScanReadsRails(t *testing.T) {
	t.Parallel()
	scanEach(t, []example{
		{
			"anchors, look-ups and several databases",
			files{".env": "PW='a: #b'", "config/database.yml": `
<% require "x" %>
default: &default
  adapter: postgresql
  pool: <%= ENV.fetch("RAILS_MAX_THREADS") { 5 } %>
  username: app
  password: <%= ENV["PW"] %>
test:
  adapter: sqlite3
  database: storage/test.sqlite3
production:
  primary: &primary
    <<: *default
    host: prod
    database: shop
    url: <%= ENV["DATABASE_URL"] %>
    password: <%= Rails.application.credentials.dig(:db, :password) %>
  cache:
    database: cache
    <<: [*primary, *default]
staging:
  url: mysql2://u:p@staging/shop
development:
  <<: *default
  database: shop_<%= ENV.fetch("SUFFIX", "dev") %>
`},
			[]string{
				"config/database.yml development postgres://localhost:5432/shop_dev app:a: #b",
				"config/database.yml production/primary postgres://prod:5432/shop app:",
				"config/database.yml production/cache postgres://prod:5432/cache app:",
				"config/database.yml staging mysql://staging:3306/shop u:p",
				"config/database.yml test sqlite:///WS/storage/test.sqlite3 :",
			},
			nil,
		},
		{
			"code for a host",
			files{
				"config/database.yml": "development:\n adapter: mysql2\n database: shop\n host: <%= `hostname` %>",
			},
			nil,
			[]string{"config/database.yml: placeholder"},
		},
	})
}

func TestRubyIsReadAndNeverRun(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]string{
		`ENV['A']`: "a", `ENV.fetch("A")`: "a", `ENV.fetch("A") { "b" }`: "a", `ENV.fetch 'X', 'b'`: "b",
		`ENV.fetch("X") { 5432 }`:              "5432",
		`ENV["X"].presence || ENV["A"] || "b"`: "a", `ENV.fetch("X", nil)`: "", `ENV.fetch("X", "a#b")`: "a#b",
		`ENV["X"]`: unfilled, `ENV["A"] + "b"`: unfilled, `ENV["A"] ? "b" : "c"`: unfilled, `"#{x}"`: unfilled,
		`File.read("pw")`: unfilled,
	} {
		if got := rubyValue(code, variables{"A": "a"}.lookup); got != want {
			t.Errorf("%s is %q, want %q", code, got, want)
		}
	}
}

func TestScanReadsAppsettings(t *testing.T) {
	t.Parallel()
	const plain = `{"ConnectionStrings": {"Default": "Server=db;Database=shop;User Id=app;Password=pw"}}`
	scanEach(t, []example{
		{"comments and other services", files{"Api/appsettings.Development.json": `{
	// local
	"ConnectionStrings": {
		"Shop": "Server=db,1444;Database=shop;User Id=sa;Password='a;//b'", /* main */
		"Reports": "Host=pg;Database=reports;Username=app;Password=\u0030$1",
		"Cache": "redis:6379,password=s3cret",
		"Blobs": "DefaultEndpointsProtocol=https;AccountName=a;AccountKey=s3cret",
	},
	"Jobs": {"ConnectionString": "Data Source=jobs.db"}
} // end`}, []string{
			"Api/appsettings.Development.json Shop sqlserver://db:1444/shop sa:a;//b",
			"Api/appsettings.Development.json Reports postgres://pg:5432/reports app:0$1",
			"Api/appsettings.Development.json Jobs.ConnectionString sqlite:///WS/Api/jobs.db :",
		}, nil},
		{
			"the referenced driver",
			files{
				"appsettings.json": plain,
				"Api.csproj":       `<PackageReference Include="Pomelo.EntityFrameworkCore.MySql" Version="8" />`,
			},
			[]string{"appsettings.json Default mysql://db:3306/shop app:pw"},
			nil,
		},
		{
			"SQL Server by default",
			files{"appsettings.json": plain},
			[]string{"appsettings.json Default sqlserver://db:1433/shop app:pw"},
			nil,
		},
		{
			"no way to tell",
			files{
				"appsettings.json": `{"ConnectionStrings": {"A": "Server=db;Port=7000;Database=a;Password=s3cret"}}`,
			},
			nil,
			[]string{"appsettings.json: which database type"},
		},
		{"broken", files{"appsettings.json": `{"s3cret`}, nil, []string{"appsettings.json: JSON"}},
	})
}

func TestPythonsSQLitePathIsRelative(t *testing.T) {
	t.Parallel()
	flask, django := files{
		"requirements.txt": "Flask-SQLAlchemy==3.1",
	}, files{
		"pyproject.toml": `a = ["Django>=5"]`,
	}
	for name, test := range map[string]struct {
		files     files
		url, want string
	}{
		"the file shows it": {files{"instance/app.db": ""}, "sqlite:///app.db", "WS/instance/app.db"},
		"not yet created":   {flask, "sqlite+pysqlite:///./app.db", "WS/instance/app.db"},
		"before version 3":  {flask.and(files{"app.db": ""}), "sqlite:///app.db", "WS/app.db"},
		"four slashes":      {flask.and(files{"instance/srv/app.db": ""}), "sqlite:////srv/app.db", "srv/app.db"},
		"Django":            {django, "sqlite:///db.sqlite3", "WS/db.sqlite3"},
	} {
		project := test.files.and(files{".env": "DATABASE_URL=" + test.url})
		wantFirst(t, name, project, ".env DATABASE_URL sqlite:///"+test.want+" :")
	}
	workspace := files{
		".env":            "DATABASE_URL=sqlite:///app.db",
		"app.db":          "",
		"instance/app.db": "",
	}.create(
		t,
	)
	example{
		problems: []string{".env: another in instance/"},
	}.check(
		t,
		workspace,
		Automatic(workspace),
	)
}

func TestLaravelHasADefaultHost(t *testing.T) {
	t.Parallel()
	bare := files{".env": "DB_CONNECTION=mysql\nDB_DATABASE=shop\nDB_USERNAME=app"}
	withHost := func(host string) files {
		return bare.and(
			files{"config/database.php": strings.ReplaceAll(laravelConfig, "'127.0.0.1'", host)},
		)
	}
	wantFirst(t, "the framework's", bare, ".env DB_* mysql://127.0.0.1:3306/shop app:")
	wantFirst(t, "the project's", withHost("'db'"), ".env DB_* mysql://db:3306/shop app:")
	scanEach(t, []example{
		{"one that code computes", withHost("gethostname()"), nil, []string{".env: placeholder"}},
		{
			"another framework's keys",
			files{".env": "DB_TYPE=mysql\nDB_DATABASE=shop\nDB_USERNAME=app"},
			nil,
			nil,
		},
	})
}
