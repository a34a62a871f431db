package discover

import "testing"

func TestScanReadsCompose(t *testing.T) {
	t.Parallel()
	scanEach(t, []example{
		{"images and both environment syntaxes", files{"docker-compose.yml": `
x-db: &db {image: "postgres:16", ports: ["1:1"]}
services:
  pg: {<<: *db, ports: ["5433:5432"], environment: {POSTGRES_USER: app, POSTGRES_PASSWORD: 0123}}
  my: {image: "mirror:5000/library/mysql@sha256:ab", ports: ["3307:3306"],
    environment: [MYSQL_ROOT_PASSWORD=a=$$b, MYSQL_DATABASE=shop]}
  maria: {image: bitnami/mariadb, ports: ["3308:3306"],
    environment: {MARIADB_USER: app, MARIADB_PASSWORD: a, MARIADB_ROOT_PASSWORD: b}}
  ms: {image: "mirror/mssql/server:2022-latest", ports: ["1433:1433"], environment: {MSSQL_SA_PASSWORD: c}}
  own: {build: ., ports: ["5434:5432"], environment: {POSTGRES_PASSWORD: d}}
  metrics: {image: postgres-exporter, ports: ["9187:9187"], environment: {POSTGRES_PASSWORD: e}}
`}, []string{
			"docker-compose.yml pg postgres://127.0.0.1:5433/app app:0123",
			"docker-compose.yml my mysql://127.0.0.1:3307/shop root:a=$b",
			"docker-compose.yml maria mariadb://127.0.0.1:3308/ app:a",
			"docker-compose.yml ms sqlserver://127.0.0.1:1433/ sa:c",
			"docker-compose.yml own postgres://127.0.0.1:5434/postgres postgres:d",
		}, nil},
		{
			"env_file and interpolation",
			files{
				"ops/.env":         "PORT=5440\nPOSTGRES_USER=app\nEMPTY=",
				"ops/settings.txt": "POSTGRES_DB=overridden\nPOSTGRES_PASSWORD=a$$b",
				"ops/compose.yaml": "services:\n db:\n  image: ${IMAGE:-postgres}\n  env_file: [settings.txt, " +
					"{path: absent, required: false}]\n  ports: [$PORT:5432]\n  environment: [POSTGRES_USER, " +
					"'POSTGRES_DB=${EMPTY:-shop}${EMPTY-x}']",
			},
			[]string{"ops/compose.yaml db postgres://127.0.0.1:5440/shop app:a$b"},
			nil,
		},
		{
			"a secret",
			files{
				"pw.txt": "pw\n",
				"compose.yml": "secrets: {pw: {file: ./pw.txt}}\nservices: {db: {image: mysql, ports: ['3306:3306'], " +
					"environment: {MYSQL_ROOT_PASSWORD_FILE: /run/secrets/pw}}}",
			},
			[]string{"compose.yml db mysql://127.0.0.1:3306/ root:pw"},
			nil,
		},
		{
			"files that extend the main one",
			files{
				"compose.yml":          "services: {db: {image: mysql, environment: {MYSQL_DATABASE: shop}}}",
				"compose.override.yml": "services: {db: {ports: ['3307:3306']}}",
				"compose.ci.yml":       "services: {db: {ports: ['3308:3306'], environment: {MYSQL_ROOT_PASSWORD: ci}}}",
			},
			[]string{
				"compose.ci.yml db mysql://127.0.0.1:3308/shop root:ci",
				"compose.yml db mysql://127.0.0.1:3307/shop root:",
			},
			nil,
		},
	})
}

func TestComposeGivesThePublishedPort(t *testing.T) {
	t.Parallel()
	for setting, address := range map[string]string{
		`ports: ["80:80", "0.0.0.0:5433:5432/tcp"]`:                    "127.0.0.1:5433",
		`ports: ["127.0.0.2:5433:5432"]`:                               "127.0.0.2:5433",
		`ports: ["[::1]:5433:5432"]`:                                   "[::1]:5433",
		`ports: ["6430-6440:5430-5440"]`:                               "127.0.0.1:6432",
		`ports: ["${PORT:-5433}:5432"]`:                                "127.0.0.1:5433",
		`ports: [{target: 5432, published: "5433"}]`:                   "127.0.0.1:5433",
		`ports: ["6000:5500"], command: postgres -p 5500`:              "127.0.0.1:6000",
		`ports: ["6000:5500"], environment: {PGPORT: 5500}`:            "127.0.0.1:6000",
		`network_mode: host`:                                           "127.0.0.1:5432",
		`expose: [5432]`:                                               "",
		`ports: [5432, "127.0.0.1::5432", "0:5432", "6000-6009:5432"]`: "",
	} {
		e := example{
			name:  setting,
			files: files{"compose.yml": "services: {db: {image: postgres, " + setting + "}}"},
		}
		if address == "" {
			e.problems = []string{"compose.yml: publishes no fixed port"}
		} else {
			e.want = []string{"compose.yml db postgres://" + address + "/postgres postgres:"}
		}
		scanEach(t, []example{e})
	}
}
