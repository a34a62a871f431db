package discover

import (
	"slices"
	"strings"

	"dsh-dbhub-live/internal/source"
)

// maxLookups bounds one profile, whose placeholders could refer to each other without end.
const maxLookups = 2000

// settings are the properties that a Java application sees under one profile.
type settings struct {
	// keys are as first written, and byKey is by their relaxed form.
	keys        []string
	byKey       map[string]string
	environment lookup
	lookups     int
	// pending keys are being filled. In "db-host: ${DB_HOST:localhost}" the key must not answer for itself.
	pending map[string]bool
}

func newSettings(documents []springDocument, profile string, environment lookup) *settings {
	s := &settings{byKey: map[string]string{}, pending: map[string]bool{}, environment: environment}
	for _, wanted := range slices.Compact([]string{"", profile}) {
		for _, document := range documents {
			if document.profile != wanted {
				continue
			}
			for _, setting := range document.properties {
				key := relaxed(setting.key)
				if _, known := s.byKey[key]; !known {
					s.keys = append(s.keys, setting.key)
				}
				s.byKey[key] = setting.value
			}
		}
	}
	return s
}

// relaxed makes jdbc-url, jdbc_url and jdbcUrl one key, as Spring does.
func relaxed(key string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, "-", ""), "_", ""))
}

// value returns a setting with its placeholders filled.
func (s *settings) value(key string) string {
	value, _ := s.setting(key)
	return value
}

func (s *settings) setting(name string) (string, bool) {
	key := relaxed(name)
	text, defined := s.byKey[key]
	if !defined || s.pending[key] {
		return "", false
	}
	s.pending[key] = true
	defer delete(s.pending, key)
	return springSyntax.fill(text, s.placeholder), true
}

func (s *settings) placeholder(name string) (string, bool) {
	if s.lookups++; s.lookups > maxLookups {
		return unfilled, true
	}
	if value, defined := s.environment(name); defined {
		return value, true
	}
	// The application runs in the folder where relative paths start.
	if name == "user.dir" {
		return ".", true
	}
	return s.setting(name)
}

// dataSources gives a spec for each key that holds a database's URL, named by that key.
func (s *settings) dataSources() []spec {
	var specs []spec
	for _, key := range s.keys {
		stem, isURL := strings.CutSuffix(relaxed(key), "url")
		if !isURL || len(specs) > maxSpecsPerFile {
			continue
		}
		url, quoted := cutQuotes(s.value(key))
		isDataSource := strings.Contains(stem, "datasource") || strings.Contains(stem, "jdbc")
		if isDatabaseURL(url) || isDataSource && isUnfilled(url) && !isForeign(url) {
			user, password := s.beside(stem, "username", "user"), s.beside(stem, "password")
			// In a properties file quotes are part of a value, unless its author quotes even a URL.
			if quoted {
				user, _ = cutQuotes(user)
				password, _ = cutQuotes(password)
			}
			specs = append(specs, spec{
				name: key, url: url, user: user, password: plaintext(password),
				options: s.options(stem, engineIn(scheme(url))), driver: "jdbc:" + string(engineIn(scheme(url))),
			})
		}
	}
	primary := s.value("spring.datasource.dynamic.primary")
	if i := slices.IndexFunc(specs, func(l spec) bool { return dataSourceName(l.name) == primary }); i > 0 {
		specs = slices.Concat(specs[i:i+1], specs[:i], specs[i+1:])
	}
	return specs
}

// options reads what the pool sets on each session. Outside Hikari's section, schema names a script.
func (s *settings) options(stem string, engine source.Engine) options {
	if engine == "" {
		return ""
	}
	pool := strings.TrimSuffix(strings.TrimSuffix(stem, "jdbc"), "hikari.") + "hikari."
	kept := optionsFor(engine, "", "", s.value(pool+"schema"))
	kept = kept.with("readOnly", s.beside(stem, "readonly", "defaultreadonly"))
	kept = kept.with("initSql", s.beside(stem, "connectioninitsql", "connectioninitsqls"))
	for _, key := range s.keys {
		if strings.HasPrefix(relaxed(key), pool+"datasourceproperties.") {
			kept = kept.with(key[strings.LastIndexByte(key, '.')+1:], s.value(key))
		}
	}
	return kept
}

// beside finds a setting next to a URL, whose key is stem+"url". Either may be in a pool's own section.
func (s *settings) beside(stem string, names ...string) string {
	section := strings.TrimSuffix(stem, "jdbc")
	parent := section
	for _, pool := range []string{"hikari.", "druid.", "jdbc."} {
		parent = strings.TrimSuffix(parent, pool)
	}
	for _, prefix := range []string{stem, section, parent + "hikari.", parent + "druid.", parent} {
		for _, name := range names {
			if value := s.value(prefix + name); value != "" {
				return value
			}
		}
	}
	return ""
}

// dataSourceName is "slave" for spring.datasource.druid.slave.url, and empty for the only data source.
func dataSourceName(key string) string {
	const common = "spring quarkus datasource datasources dynamic druid hikari jdbc r2dbc url jdbcurl"
	return strings.Join(slices.DeleteFunc(strings.Split(key, "."), func(part string) bool {
		return isListed(common, relaxed(part))
	}), ".")
}

func cutQuotes(text string) (inside string, quoted bool) {
	for _, quote := range []string{`"`, `'`} {
		if rest, opened := strings.CutPrefix(text, quote); opened {
			if inside, closed := strings.CutSuffix(rest, quote); closed {
				return inside, true
			}
		}
	}
	return text, false
}

// plaintext drops a password that Jasypt or Spring Cloud has encrypted.
func plaintext(password string) string {
	if strings.HasPrefix(password, "{cipher}") ||
		strings.HasPrefix(password, "ENC(") && strings.HasSuffix(password, ")") {
		return ""
	}
	return password
}
