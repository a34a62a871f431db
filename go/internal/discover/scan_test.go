package discover

import (
	"gotest.tools/v3/assert"

	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// everyKind has one file of each kind. All take their password from PW, which none defines.
func everyKind() (files, []string) {
	return files{
			".env":             "# shop\nDSN=mysql://u:${PW}@a/a\nDB_HOST=b\nDB_NAME=b\nDB_PASSWORD=$PW\n",
			"mise.toml":        "[env]\nDB_URL = 'mysql://u@c/c'\nDB_PASSWORD = '{{env.PW}}'\n",
			"application.yml":  "# shop\nspring:\n  datasource:\n    url: jdbc:mysql://d/d\n    password: ${PW}\n",
			"appsettings.json": "{\n\"ConnectionStrings\": {\"E\": \"Server=e;Database=e;User Id=u;Password=${PW}\"}\n}\n",
			"compose.yml": "services:\n  db:\n    image: mysql\n    ports: [3306:3306]\n    environment:\n" +
				"      - MYSQL_ROOT_PASSWORD=${PW}\n      - MYSQL_DATABASE\n",
			"j/jdbc.properties":   "jdbc.url=jdbc:mysql://f/f\njdbc.password=${PW}\n",
			"config/database.yml": "development:\n  adapter: mysql2\n  database: g\n  password: <%= ENV['PW'] %>\n",
			"p/schema.prisma": "datasource db {\n  provider = \"mysql\"\n  url = \"mysql://u@h/h\"\n" +
				"  directUrl = env(\"DSN\")\n}\n",
		}, []string{
			"mise.toml DB_URL mysql://c:3306/c u:",
			"mise.toml DB_* mysql://b:3306/b :",
			".env DSN mysql://a:3306/a u:",
			"application.yml  mysql://d:3306/d :",
			"appsettings.json E sqlserver://e:1433/e u:",
			"config/database.yml development mysql://localhost:3306/g :",
			"j/jdbc.properties  mysql://f:3306/f :",
			"p/schema.prisma db mysql://h:3306/h u:",
			"compose.yml db mysql://127.0.0.1:3306/ root:",
		}
}

func TestNoVariableOfTheProcessReachesACandidate(t *testing.T) {
	for _, name := range []string{"PW", "DSN", "DB_USER", "DB_PASSWORD", "MYSQL_DATABASE", "PGPASSWORD"} {
		t.Setenv(name, "s3cret")
	}
	project, want := everyKind()
	workspace := project.create(t)
	example{want: want}.check(t, workspace, Scan(t.Context(), workspace))
	example{want: want[:1]}.check(t, workspace, Automatic(workspace))
}

func TestFilesReadTheSameHoweverAnEditorSavedThem(t *testing.T) {
	t.Parallel()
	for name, save := range map[string]func(string) string{
		"BOM and CRLF":     func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"GBK in a comment": func(text string) string { return strings.Replace(text, "# shop", "# \xca\xfd\xbe\xdd", 1) },
		"no last break":    strings.TrimSpace,
		"UTF-16": func(text string) string {
			encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			assert.NilError(t, err)
			return encoded
		},
	} {
		project, want := everyKind()
		for file, content := range project {
			project[file] = save(content)
		}
		scanEach(t, []example{{name: name, files: project, want: want}})
	}
}

func TestScanOrdersAndMerges(t *testing.T) {
	t.Parallel()
	scanEach(t, []example{
		{
			"one database in several files",
			files{
				".env":         "DSN=postgres://app@localhost/app",
				".env.example": "DSN=postgres://app:changeme@localhost/app",
				"compose.yml": "services: {db: {image: postgres, ports: ['5432:5432'], environment: {POSTGRES_USER: app, " +
					"POSTGRES_PASSWORD: pw}}}",
			},
			[]string{".env DSN postgres://localhost:5432/app app:pw"},
			nil,
		},
		{
			"two accounts",
			files{"a.env": "DSN=mysql://a@db/shop", "b.env": "DSN=mysql://b@db/shop"},
			[]string{
				"a.env DSN mysql://db:3306/shop a:",
				"b.env DSN mysql://db:3306/shop b:",
			},
			nil,
		},
		{
			"samples last, dependencies never",
			files{
				".env.example":           "DSN=mysql://a/a",
				"x/y/.env":               "DSN=mysql://b/b",
				"node_modules/x/.env":    "DSN=mysql://c/c",
				"target/application.yml": "url: jdbc:mysql://d/d",
			},
			[]string{
				"x/y/.env DSN mysql://b:3306/b :",
				".env.example DSN mysql://a:3306/a :",
			},
			nil,
		},
		{
			"SQLite by its header",
			files{
				"data/store":  sqliteHeader + "...",
				"~/a.sqlite3": sqliteHeader,
				"Thumbs.db":   "pictures",
				"empty.db":    "",
			},
			[]string{
				"data/store  sqlite:///WS/data/store :",
				"~/a.sqlite3  sqlite:///WS/~/a.sqlite3 :",
			},
			nil,
		},
	})
}

func TestAHostileFileIsNamedAndHidesNoOther(t *testing.T) {
	t.Parallel()
	aliases, placeholders, copies := "a0: &a0 [x, x]\n", "spring.datasource.url=${a40}\na0=\n", "A="+strings.Repeat(
		"x",
		4000,
	)+"\n"
	for i := 1; i <= 40; i++ {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		placeholders += fmt.Sprintf("a%d=${a%d}${a%[2]d}\n", i, i-1)
	}
	for _, hostile := range []struct{ file, content, cause string }{
		{"application.yml", aliases, "too many values"},
		{"compose.yml", "a: &a {<<: *a}", "too many values"},
		{"config/database.yml", strings.Repeat("[", maxFileBytes), "YAML"},
		{"appsettings.json", strings.Repeat("[", maxFileBytes), "nests too deeply"},
		{"mise.toml", "a=" + strings.Repeat("[", maxMiseBytes-2), "TOML"},
		{".mise.toml", strings.Repeat("#", maxMiseBytes+1), "larger"},
		{"application.properties", placeholders, "placeholder"},
		{"copies.env", copies + strings.Repeat("B=$A\n", 1000), "too much text"},
		{"huge.env", strings.Repeat("#", maxFileBytes+1), "larger"},
		{"binary.env", "D\x00S\x00N\x00", "not text"},
	} {
		scanEach(
			t,
			[]example{
				{
					hostile.file,
					files{hostile.file: hostile.content, "z/.env": "DSN=mysql://a/a"},
					[]string{
						"z/.env DSN mysql://a:3306/a :",
					},
					[]string{hostile.file + ": " + hostile.cause},
				},
			},
		)
	}
}

func TestScanSaysWhenItStoppedEarly(t *testing.T) {
	t.Parallel()
	var many strings.Builder
	for i := range maxSpecsPerFile + 1 {
		fmt.Fprintf(&many, "URL%d=mysql://a/d%[1]d\n", i)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, result := range map[string]Result{
		"cancelled":        Scan(cancelled, files{".env": ""}.create(t)),
		"too deep":         Scan(t.Context(), files{strings.Repeat("a/", maxDepth+1) + ".env": ""}.create(t)),
		"too many in file": Scan(t.Context(), files{".env": many.String()}.create(t)),
	} {
		if !result.Truncated {
			t.Errorf("%s: the result is not truncated", name)
		}
	}
}

func TestAssetsWaitForTheWayToAConfig(t *testing.T) {
	t.Parallel()
	const config = "services/shop/api/src/main/resources/application.yml"
	tree := files{config: "", "services/mail/pom.xml": ""}
	for i := range 2 * batch {
		tree[fmt.Sprintf("assets/flat/%d.png", i)] = ""
	}
	for i := range 50 {
		tree[fmt.Sprintf("images/%d/a.png", i)] = ""
	}
	var visited []string
	search(
		tree.create(t),
		func(p *project) { p.walk(func(file string) { visited = append(visited, file) }) },
	)
	if len(visited) != len(tree) {
		t.Errorf("visited %d of %d files", len(visited), len(tree))
	}
	if at := slices.Index(visited, config); at < 0 || at > batch+1 {
		t.Errorf("the config is file %d", at)
	}
}

func BenchmarkScanOf100000Files(b *testing.B) {
	for _, folders := range []int{1, 1000, 50_000} {
		b.Run(fmt.Sprint(folders, " folders"), func(b *testing.B) {
			workspace := files{
				"shop/api/src/main/resources/application.yml": "spring.datasource.url: jdbc:mysql://a/a",
			}.create(
				b,
			)
			for i := range 100_000 {
				dir := filepath.Join(workspace, "assets", fmt.Sprint(i%folders))
				assert.NilError(b, os.MkdirAll(dir, 0o700))
				assert.NilError(
					b,
					os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".png")), nil, 0o600),
				)
			}
			for b.Loop() {
				result := Scan(b.Context(), workspace)
				if len(result.Candidates) != 1 || result.Truncated != (folders > maxFolders) {
					b.Fatalf("found %+v", result)
				}
			}
		})
	}
}

func BenchmarkAutomaticWithNothingThere(b *testing.B) {
	workspace := b.TempDir()
	for b.Loop() {
		Automatic(workspace)
	}
}
