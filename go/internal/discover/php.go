package discover

import (
	"cmp"
	"path"
	"regexp"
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

// phpLeads reads the connections in Laravel's and ThinkPHP's config/database.php, as far as
// they are literals and look-ups in .env. No PHP is run.
func phpLeads(p *project, file string) []lead {
	environment := p.environment(path.Dir(path.Dir(file)))
	var leads []lead
	arrays := []variables{{}}
	for _, token := range phpToken().FindAllStringSubmatch(p.text(file), maxTreeValues) {
		switch settings := arrays[len(arrays)-1]; {
		case token[0] == "[":
			arrays = append(arrays, variables{})
		case token[0] == "]" && len(arrays) > 1:
			arrays = arrays[:len(arrays)-1]
			if found, ok := phpLead(settings); ok {
				leads = append(leads, found)
			}
		case token[1] != "":
			value, _ := environment(variableName(token[2]))
			settings[token[1]] = cmp.Or(value, token[3]+token[4]+token[5])
		}
	}
	return leads
}

func phpLead(settings variables) (lead, bool) {
	engine := engineIn(settings.first("", "driver", "type"))
	found := lead{fields: source.Fields{
		Engine: string(engine), Host: settings.first("", "host", "hostname"), Port: settings.first("", "port", "hostport"),
		Database: settings["database"], SSLMode: settings["sslmode"],
	}}
	found.options = optionsFor(engine, settings["charset"], settings["collation"], settings.first("", "search_path", "schema"))
	if engine == source.Postgres {
		found.options = found.options.with("timezone", settings["timezone"])
	} else {
		found.options = found.options.with("time_zone", settings["timezone"])
	}
	return found, engine != "" && engine != source.SQLite
}
