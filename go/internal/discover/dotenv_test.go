package discover

import "testing"

const shopVariables = "DB_HOST=db\nDB_USER=app\nDB_NAME=shop\n"

func TestAutomaticTakesTheApplicationsOwnDatabase(t *testing.T) {
	t.Parallel()
	for _, e := range []example{
		{name: "nothing there"},
		{"DSN wins", files{".env": shopVariables + "DATABASE_URL=mysql://u@b/b\nDSN=postgres://u:p@a/a"},
			[]string{".env DSN postgres://a:5432/a u:p"}, nil},
		{"MySQL is the default", files{".env": shopVariables}, []string{".env DB_* mysql://db:3306/shop app:"}, nil},
		{"the port shows the engine", files{".env": shopVariables + "DB_PORT=5432"},
			[]string{".env DB_* postgres://db:5432/shop app:"}, nil},
		{"Laravel", files{".env": "DB_CONNECTION=pgsql\nDB_HOST=db\nDB_PORT=6543\nDB_DATABASE=shop\n" +
			"DB_USERNAME=app\nDB_PASSWORD=pw"},
			[]string{".env DB_* postgres://db:6543/shop app:pw"}, nil},
		{"Laravel's default file", files{".env": "DB_CONNECTION=sqlite\nDB_HOST=127.0.0.1"},
			[]string{".env DB_* sqlite:///WS/database/database.sqlite :"}, nil},
		{"the host is SQLite's file", files{".env": "DB_TYPE=sqlite\nDB_HOST=a.db\nDB_USER=x\nDB_NAME=y"},
			[]string{".env DB_* sqlite:///WS/a.db :"}, nil},
		{"Prisma's file is beside the schema",
			files{".env": `DATABASE_URL="file:./dev.db"`, "prisma/schema.prisma": prismaSchema("sqlite")},
			[]string{".env DATABASE_URL sqlite:///WS/prisma/dev.db :"}, nil},
		{"no other database or file",
			files{".env": "PROD_DATABASE_URL=mysql://u@a/a\nDSN=https://k@errors/1\nDB_HOST=db", "app/.env": shopVariables,
				".env.prod": shopVariables}, nil, nil},
		{"another kind of database", files{".env": shopVariables + "DB_CONNECTION=mongodb\n" +
			"DATABASE_URL=mongodb://db/shop"}, nil, nil},
		{"mise before .env", files{"mise.toml": "[env]\nDB_HOST='m'\nDB_PORT=3307\nDB_NAME={value='shop'}\n_.file='.env'",
			".env": "DSN=mysql://u@a/a\nDB_PASSWORD=pw"},
			[]string{"mise.toml DB_* mysql://m:3307/shop :pw"}, nil},
		{"mise's local file wins", files{".config/mise.toml": "[[env]]\nDSN='mysql://u@a/a'",
			"mise.local.toml": "[env]\nDSN='mysql://u@b/b'"},
			[]string{"mise.local.toml DSN mysql://b:3306/b u:"}, nil},
		{"a template is not evaluated", files{"mise.toml": "[env]\nDSN='{{exec(command=\"cat s3cret\")}}'"}, nil,
			[]string{"mise.toml: placeholder"}},
		{"broken mise hides no .env", files{"mise.toml": "[env\ns3cret", ".env": shopVariables},
			[]string{".env DB_* mysql://db:3306/shop app:"}, []string{"mise.toml: TOML"}},
	} {
		t.Run(e.name, func(t *testing.T) {
			workspace := e.files.create(t)
			e.check(t, workspace, Automatic(workspace))
		})
	}
}

func TestDotenvKeepsAPasswordExact(t *testing.T) {
	t.Parallel()
	for written, want := range map[string]string{
		`pa$word`: `pa$word`, `Pa$SWORD`: `Pa$SWORD`, `pa$$w0rd$`: `pa$$w0rd$`, `$2y$10$abc`: `$2y$10$abc`, `a\$b`: `a$b`,
		`a${b`: `a${b`,
		`a#b`:  `a#b`, `#ab`: `#ab`, `ab # one # two`: `ab`, ` # none`: ``, `007`: `007`, `a=b:c`: `a=b:c`, ` 密码 `: `密码`,
		`it's`:          `it's`,
		`"a #b" # note`: `a #b`, `" a "`: ` a `, `"a\"b\\"`: `a"b\`, `"a\nb"`: `a\nb`, `"a"b"`: `a"b`, `'"a"'`: `"a"`,
		`'a\'`: `a\`, `'it\'s'`: `it's`,
		`'${DB_USER}'`: `${DB_USER}`, `"${DB_USER}1"`: `app1`, `$DB_USER`: `app`, `${NONE:-${DB_NAME}}`: `shop`,
		`${DB_USER:+x}${NONE:+y}`: `x`,
		`${NONE}`:                 ``, `a${NONE}b`: ``, `$NONE`: ``, `${NONE:?needed}`: ``,
	} {
		t.Run(written, func(t *testing.T) {
			workspace := files{
				".env": shopVariables + "export DB_PASSWORD=" + written + "\nOTHER='x'\n",
			}.create(
				t,
			)
			example{
				want: []string{".env DB_* mysql://db:3306/shop app:" + want},
			}.check(
				t,
				workspace,
				Automatic(workspace),
			)
		})
	}
}

func TestScanReadsDotenvFiles(t *testing.T) {
	t.Parallel()
	scanEach(t, []example{
		{
			"families",
			files{
				".env": "MYSQL_HOST=m\nMYSQL_DATABASE=a\nMYSQL_USER=u\nPGHOST=p\nPGDATABASE=b\nPGPASSWORD=pw\n" +
					"ORDERS_DB_HOST=o\nORDERS_DB_NAME=c\nREDIS_URL=redis://r\nREPORTS=mariadb://u@r/d",
			},
			[]string{
				".env MYSQL_* mysql://m:3306/a u:",
				".env ORDERS_DB_* mysql://o:3306/c :",
				".env PG* postgres://p:5432/b :pw",
				".env REPORTS mariadb://r:3306/d u:",
			},
			nil,
		},
		{
			"a login beside the URL",
			files{
				"app.env": "SPRING_DATASOURCE_URL=jdbc:mysql://db/shop\nSPRING_DATASOURCE_USERNAME=app\n" +
					"SPRING_DATASOURCE_PASSWORD=pw",
			},
			[]string{"app.env SPRING_DATASOURCE_URL mysql://db:3306/shop app:pw"},
			nil,
		},
		{
			"a profile inherits",
			files{".env": shopVariables, ".env.staging": "DB_HOST=staging"},
			[]string{
				".env DB_* mysql://db:3306/shop app:",
				".env.staging DB_* mysql://staging:3306/shop app:",
			},
			nil,
		},
		{
			"odd lines hide nothing",
			files{
				".env": "what is this\nA=\"open\n[section]\nDB_HOST=\"db\"\nKEY=\"one\nDB_HOST=inside\n\"\nDB_NAME : shop",
			},
			[]string{".env DB_* mysql://db:3306/shop :"},
			nil,
		},
		{
			"an open quote",
			files{".env": "DB_PASSWORD=\"s3cret\n" + shopVariables},
			[]string{".env DB_* mysql://db:3306/shop app:"},
			[]string{".env: never closed"},
		},
		{
			"a missing password in a URL",
			files{".env": "DSN=postgres://app:${PW}@db/shop"},
			[]string{".env DSN postgres://db:5432/shop app:"},
			nil,
		},
		{
			"a missing host, port or database",
			files{
				"a.env": "DSN=mysql://u:s3cret@${H}/d",
				"b.env": "DSN=mysql://u@h:${P}/d",
				"c.env": "DB_HOST=h\nDB_NAME=$NAME",
			},
			nil,
			[]string{"a.env: placeholder", "b.env: placeholder", "c.env: placeholder"},
		},
		{
			"settings run together",
			files{".env": "DB_HOST=h\nDB_NAME=shop DB_PASSWORD=s3cret"},
			nil,
			[]string{".env: line of its own"},
		},
		{
			"a password in another encoding",
			files{".env": shopVariables + "DB_PASSWORD=caf\xe9"},
			nil,
			[]string{".env: UTF-8"},
		},
		{"a bad URL", files{".env": "DSN=mysql://u:s3cret@h:99999/d"}, nil, []string{".env: port"}},
	})
}

func TestTLSKeysReachTheTarget(t *testing.T) {
	t.Parallel()
	for name, content := range (files{
		".env":                "PGHOST=db\nPGDATABASE=shop\nPGSSLMODE=verify-full",
		"config/database.yml": "development: {adapter: postgresql, database: shop, sslmode: verify-full}",
	}) {
		found := Scan(t.Context(), files{name: content}.create(t)).Candidates
		if len(found) != 1 || found[0].Target.TLS.Mode != "verify-full" {
			t.Errorf("%s gives %+v", name, found)
		}
	}
}
