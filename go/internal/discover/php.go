package discover

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"sync"

	"dsh-dbhub-live/internal/source"
)

// phpToken is a comment, a bracket, a string, or a key with the variable and the literal that give its value.
var phpToken = sync.OnceValue(func() *regexp.Regexp {
	const literal = `(?:'([^'\\]*)'|"([^"\\$]*)"|(\d+|true|false)\b)`
	return regexp.MustCompile(`(?s)/\*.*?\*/|(?://|#)[^\n]*|[\[\]]|` +
		`['"](\w+)['"]\s*=>\s*(?:(?:env|Env::get)\(\s*['"]([\w.]+)['"]\s*,?\s*)?` + literal + `?|` +
		`'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"`)
})

// phpSpecs reads the connections in Laravel's and ThinkPHP's config/database.php, as far as
// they are literals and look-ups in .env. No PHP is run.
func phpSpecs(p *project, file string) []spec {
	environment := p.environment(path.Dir(path.Dir(file)))
	var specs []spec
	arrays := []variables{{}}
	for _, token := range phpToken().FindAllStringSubmatch(p.text(file), maxTreeValues) {
		switch settings := arrays[len(arrays)-1]; {
		case token[0] == "[":
			arrays = append(arrays, variables{})
		case token[0] == "]" && len(arrays) > 1:
			arrays = arrays[:len(arrays)-1]
			if found, ok := phpSpec(settings); ok {
				specs = append(specs, found)
			}
		case token[1] != "":
			value, _ := environment(variableName(token[2]))
			settings[token[1]] = cmp.Or(value, token[3]+token[4]+token[5])
		}
	}
	return specs
}

// laravelHost returns the host that Laravel uses when DB_HOST is not set: the one in its configuration, which starts
// out as 127.0.0.1. It is unfilled if code computes it, or if the database's connections disagree.
func (p *project) laravelHost(dir string, engine source.Engine, database string) string {
	var hosts []string
	for _, found := range phpSpecs(p.silent(), path.Join(dir, "config/database.php")) {
		if found.fields.Engine == string(engine) && found.fields.Database == database {
			hosts = append(hosts, cmp.Or(found.fields.Host, unfilled))
		}
	}
	if hosts = slices.Compact(hosts); len(hosts) > 1 {
		return unfilled
	}
	return append(hosts, loopback)[0]
}

func phpSpec(settings variables) (spec, bool) {
	driver := settings.first("", "driver", "type")
	engine := engineIn(driver)
	found := spec{fields: source.Fields{
		Engine: string(engine), Database: settings["database"], SSLMode: settings["sslmode"],
		Host: settings.first("", "host", "hostname"), Port: settings.first("", "port", "hostport"),
	}}
	// Laravel's drivers give the setting timezone to the server under different names.
	timeZone := "time_zone"
	if driver == "pgsql" {
		timeZone = "timezone"
	}
	searchPath := settings.first("", "search_path", "schema")
	found.options = optionsFor(engine, settings["charset"], settings["collation"], searchPath).
		with(timeZone, settings["timezone"])
	return found, engine != "" && !engine.IsFile()
}
