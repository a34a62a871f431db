package discover

import (
	"fmt"
	"testing"

	"gotest.tools/v3/assert"
)

const djangoSettings = `DATABASES = {
    "default": {
        # "ENGINE": "django.db.backends.mysql",
        "ENGINE": "django.db.backends.postgresql",
        "HOST": os.environ["DB_HOST"],
    }
}`

func TestTheEngineComesFromTheProjectOrIsCalledAGuess(t *testing.T) {
	t.Parallel()
	const postgres, mysql = "postgres://db:5432/shop", "mysql://db:3306/shop"
	both := node("pg", "mysql2")
	port := func(number string) files { return files{".env": shopVariables + "DB_PORT=" + number} }
	for name, test := range map[string]struct {
		files   files
		want    string
		isGuess bool
		problem string
	}{
		"Django":          {files: files{"shop/settings.py": djangoSettings}, want: postgres},
		"split settings":  {files: files{"config/settings/base.py": djangoSettings}, want: postgres},
		"requirements/":   {files: files{"requirements/base.txt": "psycopg[binary]>=3 # not mysql"}, want: postgres},
		"Npgsql":          {files: files{"Shop.csproj": `<PackageReference Include="Npgsql" />`}, want: postgres},
		"Npgsql in src":   {files: files{"src/Api/Api.csproj": `<PackageReference Include="Npgsql" />`}, want: postgres},
		"Sequelize":       {files: both.and(files{"config/config.json": `{"a": {"dialect": "postgres"}}`}), want: postgres},
		"Knex":            {files: both.and(files{"knexfile.js": "// client: 'pg'\nclient: 'mysql2',"}), want: mysql},
		"port in host":    {files: files{".env": "DB_HOST=db:5432\nDB_USER=app\nDB_NAME=shop"}, want: postgres},
		"a standard port": {files: node("mongoose").and(port("3306")), want: mysql},

		"nothing":          {want: mysql, isGuess: true},
		"only SQLite's":    {files: node("sqlite3"), want: mysql, isGuess: true},
		"an unknown port":  {files: port("3307"), want: "mysql://db:3307/shop", isGuess: true},
		"a pooler's port":  {files: port("6432"), want: "postgres://db:6432/shop", isGuess: true},
		"two drivers":      {files: both, problem: "which of its engines"},
		"Django on SQLite": {files: files{"settings.py": "'ENGINE': 'django.db.backends.sqlite3'"}, problem: "which of"},
		"Django on Oracle": {files: files{"settings.py": "'ENGINE': 'django.db.backends.oracle'"}, problem: "not supported"},
		"mongoose":         {files: node("mongoose"), problem: "not supported"},
		"MongoDB's port":   {files: node("mongoose", "pg").and(port("27017")), problem: "not supported"},
		"Oracle's port":    {files: port("1521"), problem: "not supported"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := example{want: []string{".env DB_* " + test.want + " app:"}}
			if test.problem != "" {
				want = example{problems: []string{".env: " + test.problem}}
			}
			guesses := "[]"
			if test.isGuess {
				guesses = `[Nothing in the project states the engine of ` + test.want + ` in ".env", so it is a guess.]`
			}
			workspace := files{".env": shopVariables}.and(test.files).create(t)
			for _, result := range []Result{Automatic(workspace), Scan(t.Context(), workspace)} {
				want.check(t, workspace, result)
				assert.Equal(t, fmt.Sprint(result.Guesses), guesses)
			}
		})
	}
}

func TestOnlyAShownCandidateIsCalledAGuess(t *testing.T) {
	t.Parallel()
	workspace := files{".env": shopVariables + "DSN=postgres://a/a"}.create(t)
	assert.Equal(t, len(Automatic(workspace).Guesses), 0)
	for text, guesses := range map[string]int{"Server=db;Database=a": 1, "Host=db;Database=a;Username=u": 0} {
		workspace := files{"appsettings.json": `{"ConnectionString": "` + text + `"}`}.create(t)
		assert.Equal(t, len(Scan(t.Context(), workspace).Guesses), guesses, text)
	}
}
