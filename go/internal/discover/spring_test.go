package discover

import "testing"

func TestScanReadsSpring(t *testing.T) {
	t.Parallel()
	const resources = "services/shop/shop-api/src/main/resources/"
	scanEach(t, []example{
		{
			"profile files inherit, and the active one is first",
			files{
				resources + "application.yml": "spring:\n  profiles.active: uat\n  datasource:\n" +
					"    url: jdbc:mysql://${db.host:localhost}:3306/shop?useSSL=false\n    username: app\n    password: pw",
				resources + "application-prod.properties": "spring.datasource.url=jdbc:mysql://prod/shop\n" +
					"spring.datasource.password=${PROD_PASSWORD}",
				resources + "application-silent.yml":      "logging.level.root: warn",
				resources + "config/application-uat.yaml": "db.host: uat",
			},
			[]string{
				resources + "config/application-uat.yaml uat mysql://uat:3306/shop app:pw",
				resources + "application.yml  mysql://localhost:3306/shop app:pw",
				resources + "application-prod.properties prod mysql://prod:3306/shop app:",
			},
			nil,
		},
		{"YAML documents", files{"application.yml": `
spring.profiles.active: @profileActive@
spring.datasource.username: app
---
spring: {profiles: prod, datasource: {url: "jdbc:postgresql://prod/shop"}}
---
spring: {config.activate.on-profile: [dev, local], datasource: {url: "jdbc:postgresql://dev/shop"}}
---
`}, []string{"application.yml dev postgres://dev:5432/shop app:",
			"application.yml prod postgres://prod:5432/shop app:"}, nil},
		{
			"properties documents",
			files{
				"bootstrap.properties": "spring.datasource.url=jdbc:mysql://a/a\n#---\n" +
					"spring.config.activate.on-profile=eu\nspring.datasource.url=jdbc\\:mysql\\://b/\\\n  b",
			},
			[]string{
				"bootstrap.properties  mysql://a:3306/a :",
				"bootstrap.properties eu mysql://b:3306/b :",
			},
			nil,
		},
		{"several data sources", files{"application.yml": `
spring.datasource:
  dynamic:
    primary: main
    datasource:
      replica_1: {url: "jdbc:p6spy:mysql://r/shop", username: ro, password: ENC(abc)}
      main: {url: "jdbc:mysql://m/shop", username: rw, password: a}
  orders: {jdbcUrl: "jdbc:sqlserver://o:1444;databaseName=orders", user-name: sa, password: b}
`}, []string{"application.yml main mysql://m:3306/shop rw:a", "application.yml replica_1 mysql://r:3306/shop ro:",
			"application.yml orders sqlserver://o:1444/orders sa:b"}, nil},
		{
			"a pool's section",
			files{
				"a/application.yml": "spring.datasource: {url: 'jdbc:mysql://a/a', druid: {username: u, password: p}}",
				"b/application.yml": "spring.datasource: {username: u, password: p, hikari.jdbc-url: 'jdbc:mysql://b/b'}",
			},
			[]string{
				"a/application.yml  mysql://a:3306/a u:p",
				"b/application.yml  mysql://b:3306/b u:p",
			},
			nil,
		},
		{
			"jdbc.properties",
			files{
				"jdbc.properties": "jdbc_url = jdbc:mariadb://db/shop\njdbc_user: app\njdbc_password=a#$b\\u00e9",
			},
			[]string{"jdbc.properties  mariadb://db:3306/shop app:a#$bé"},
			nil,
		},
		{
			"quotes",
			files{
				"db.properties": "a.url=\"jdbc:mysql://a/a\"\na.password=\"pw\"\nb.url=jdbc:mysql://b/b\nb.password=\"pw\"",
			},
			[]string{
				"db.properties a mysql://a:3306/a :pw",
				`db.properties b mysql://b:3306/b :"pw"`,
			},
			nil,
		},
		{
			"placeholders from .env and other keys",
			files{
				".env": "PW='a${b}'",
				"api/application.yml": "db-host: ${DB_HOST:db}\nspring.datasource:\n" +
					"  url: ${URL:jdbc:mysql://${db-host}:${PORT:3307}/shop}\n  password: ${PW:}",
			},
			[]string{"api/application.yml  mysql://db:3307/shop :a${b}"},
			nil,
		},
		{
			"a file is relative to its module",
			files{
				"api/src/main/resources/application.properties": "spring.datasource.url=jdbc:sqlite:app.db",
			},
			[]string{
				"api/src/main/resources/application.properties  sqlite:///WS/api/app.db :",
			},
			nil,
		},
		{
			"other URLs",
			files{
				"application.properties": "spring.datasource.url=jdbc:h2:mem:a\n" +
					"spring.datasource.b.url=jdbc:oracle:thin:@${H}\nhelp.url=https://docs\nmail.url=${MAIL}",
			},
			nil,
			nil,
		},
		{
			"an unfilled URL",
			files{"application.properties": "spring.datasource.url=${spring.datasource.url}"},
			nil,
			[]string{"application.properties: placeholder"},
		},
		{
			"a broken base hides no profile",
			files{
				"application.yml":     "a:\n\tb: s3cret",
				"application-dev.yml": "spring.datasource.url: jdbc:mysql://a/a",
				"db.properties":       `a=\us3cret`,
			},
			[]string{
				"application-dev.yml dev mysql://a:3306/a :",
			},
			[]string{"application.yml: YAML near line 2", "db.properties: properties"},
		},
	})
}

func TestYAMLKeepsAPasswordExact(t *testing.T) {
	t.Parallel()
	for written, want := range map[string]string{
		`0123`: `0123`, `1e3`: `1e3`, `1.50`: `1.50`, `0x1F`: `0x1F`, `no`: `no`, `2020-01-02`: `2020-01-02`, `~`: ``,
		`"null"`:     `null`,
		`a#b # note`: `a#b`, `pa$$word`: `pa$$word`, `'it''s'`: `it's`, `"@a@"`: `@a@`, `"x: @a@"`: `x: @a@`,
		`a-@b@`: `a-@b@`,
	} {
		scanEach(
			t,
			[]example{
				{
					written,
					files{
						"application.yml": "spring.datasource:\n  url: jdbc:mysql://a/a\n  password: " + written,
					},
					[]string{"application.yml  mysql://a:3306/a :" + want},
					nil,
				},
			},
		)
	}
}
