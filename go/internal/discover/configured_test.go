package discover

import (
	"gotest.tools/v3/assert"

	"testing"

	"dsh-dbhub-live/internal/source"
)

const railsFromVariables = `development:
  adapter: postgresql
  host: <%= ENV["DB_HOST"] %>
  port: <%= ENV.fetch("DB_PORT", 7001) %>
  database: <%= ENV["DB_NAME"] %>
  username: <%= ENV["DB_USER"] %>
`

const laravelConfig = `<?php
return [
    'default' => env('DB_CONNECTION', 'pgsql'), // it's [the] main one
    'connections' => [
        'mysql' => [
            'driver' => 'mysql',
            'host' => env('DB_HOST', '127.0.0.1'),
            'port' => env('DB_PORT', '3306'),
            'database' => env('DB_DATABASE', 'laravel'),
            /* 'charset' => 'utf8mb4', */
            'charset' => 'latin1',
            'options' => extension_loaded('pdo_mysql') ? array_filter([]) : [],
        ],
        'pgsql' => [
            'driver' => 'pgsql',
            'host' => env('DB_HOST', '127.0.0.1'),
            'port' => env('DB_PORT', '5432'),
            'database' => env('DB_DATABASE', 'laravel'),
            'charset' => 'utf8',
            'search_path' => 'sales,public',
        ],
    ],
];`

func TestWhatTheProjectStatesBeatsAGuess(t *testing.T) {
	t.Parallel()
	const postgres = "postgres://db:7000/shop"
	for name, test := range map[string]struct {
		files files
		want  string
	}{
		"Rails":            {node("mysql2").and(files{"config/database.yml": railsFromVariables}), postgres},
		"Rails, elsewhere": {files{"config/database.yml": "default:\n  adapter: postgresql\n  host: <%= x %>"}, postgres},
		"Rails' port": {files{"config/database.yml": railsFromVariables, ".env": shopVariables},
			"postgres://db:7001/shop"},
		"Laravel's default": {files{"config/database.php": laravelConfig}, postgres},
		"Prisma":            {files{"prisma/schema.prisma": prismaSchema("postgresql")}, postgres},
		"Spring": {files{"src/main/resources/application.yml": "url: jdbc:sqlserver://" +
			"${DB_HOST}:${DB_PORT};databaseName=${DB_NAME}"}, "sqlserver://db:7000/shop"},
		"Compose's port": {files{"compose.yml": "services: {a: {image: mysql, ports: ['1:3306']}, " +
			"b: {image: postgres, ports: ['7000:5432']}}"}, postgres},
		"a URL beside it": {files{".env": shopVariables + "DB_PORT=7000\nREPORTS=postgres://db:7000/reports"}, postgres},
		"Node's driver":   {files{"package.json": `{"dependencies": {"pg": "8", "sqlite3": "5"}}`}, postgres},
		"Python's driver": {files{"requirements.txt": "psycopg2-binary==2.9\n# pymysql"}, postgres},
		"Go's driver": {files{"go.mod": "require github.com/lib/pq v1\n" +
			"require github.com/go-sql-driver/mysql v1 // indirect"}, postgres},
		"a nearby port": {files{".env": shopVariables + "DB_PORT=5433"}, "postgres://db:5433/shop"},
		"a driver on it": {files{".env": shopVariables + "DB_PORT=5433", "Gemfile": "gem 'mysql2'"},
			"mysql://db:5433/shop"},
		"another's port": {files{".env": shopVariables + "DB_PORT=3306", "Gemfile": "gem 'pg'"}, "mysql://db:3306/shop"},
	} {
		wantFirst(
			t,
			name,
			files{".env": shopVariables + "DB_PORT=7000"}.and(test.files),
			".env DB_* "+test.want+" app:",
		)
	}
}

func TestAConfigurationThatCannotBeReadIsNamed(t *testing.T) {
	t.Parallel()
	workspace := files{
		".env":                shopVariables,
		"config/database.yml": "development:\n\tadapter: postgresql",
	}.create(
		t,
	)
	want := example{
		want:     []string{".env DB_* postgres://db:5432/shop app:"},
		problems: []string{"config/database.yml: YAML"},
	}
	want.check(t, workspace, Automatic(workspace))
	want.check(t, workspace, Scan(t.Context(), workspace))
}

func TestSeparateKeysMeanWhatTheyWouldInAConnectionString(t *testing.T) {
	t.Parallel()
	const laravel = "DB_HOST=db\nDB_DATABASE=shop\nDB_CONNECTION="
	for name, test := range map[string]struct {
		files files
		same  string
	}{
		"Rails": {files{"config/database.yml": "development: {adapter: postgresql, host: db, database: shop, " +
			"encoding: unicode, " +
			`schema_search_path: '"$user", sales', replica: true, variables: {statement_timeout: 5s}}`},
			"postgres://db/shop?search_path=%22$user%22,%20sales&readonly=true&statement_timeout=5s"},
		"Rails on MySQL": {files{"config/database.yml": "development: {adapter: mysql2, host: db, database: shop, " +
			"encoding: latin1, variables: {time_zone: '+08:00'}}"},
			"mysql2://db/shop?charset=latin1&time_zone=%2B08:00"},
		"Rails behind .env": {files{".env": shopVariables,
			"config/database.yml": railsFromVariables + "  schema_search_path: sales\n  sslmode: require"},
			"postgres://db:7001/shop?search_path=sales&sslmode=require"},
		"Laravel's .env": {files{".env": laravel + "mysql\nDB_CHARSET=latin1\nDB_COLLATION=latin1_bin"},
			"mysql://db/shop?charset=latin1&collation=latin1_bin"},
		"Laravel's config": {files{".env": laravel + "mysql", "config/database.php": laravelConfig},
			"mysql://db/shop?charset=latin1"},
		"Laravel's schema": {files{".env": laravel + "pgsql\nDB_CHARSET=utf8", "config/database.php": laravelConfig},
			"postgres://db/shop?search_path=sales,public"},
		"ThinkPHP": {files{".env": "[DATABASE]\nHOSTNAME = db\nDATABASE = shop\nCHARSET = latin1"},
			"mysql://db/shop?charset=latin1"},
		"libpq": {files{".env": "PGHOST=db\nPGDATABASE=shop\nPGTZ=Asia/Shanghai\n" +
			"PGOPTIONS='-c search_path=sales -c default_transaction_read_only=on'"},
			"postgres://db/shop?timezone=Asia/Shanghai&search_path=sales&readonly=1"},
		"Spring": {files{"application.yml": "spring.datasource: {url: 'jdbc:postgresql://db/shop', schema: a.sql, " +
			"hikari: {schema: sales, read-only: true, data-source-properties: {options: -c work_mem=8MB}}}"},
			"jdbc:postgresql://db/shop?currentSchema=sales&readOnly=true&work_mem=8MB"},
		"Spring on MySQL": {files{"application.yml": "spring.datasource: {url: 'jdbc:mysql://db/shop', " +
			"hikari.connection-init-sql: SET NAMES latin1}"},
			"mysql://db/shop?charset=latin1"},
	} {
		want, _, err := source.Parse(test.same, "")
		assert.NilError(t, err)
		if found := Scan(
			t.Context(),
			test.files.create(t),
		); len(found.Candidates) != 1 ||
			found.Candidates[0].Target != want {
			t.Errorf("%s gives %#v\nwant %#v", name, found, want)
		}
	}
}
