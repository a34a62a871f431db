package discover

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/source"
)

// mainVariables name the application's own database, the likeliest first.
var mainVariables = []string{"DSN", "DATABASE_URL", "DB_URL", "DB_*"}

// variables are environment variables as the project's files define them.
type variables map[string]string

func (v variables) lookup(name string) (string, bool) {
	value, defined := v[name]
	return value, defined
}

// with returns v overridden by other.
func (v variables) with(other variables) variables {
	both := variables{}
	maps.Copy(both, v)
	maps.Copy(both, other)
	return both
}

// first returns the first value among several spellings of one setting.
func (v variables) first(prefix string, names ...string) string {
	for _, name := range names {
		if value := v[prefix+name]; value != "" {
			return value
		}
	}
	return ""
}

// variableLeads finds the connections that a file's own variables take part in.
// all also holds those that the file inherits.
func variableLeads(p *project, file, dir string, own, all variables) []lead {
	var leads []lead
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if len(leads) > maxLeadsPerFile {
			break
		}
		prefix := familyOf(name)
		if found, ok := all.urlLead(name, prefix); ok {
			found.file, found.dir = file, p.urlBase(dir, found.url)
			leads = append(leads, found)
		} else if prefix != "" && !seen[prefix] {
			seen[prefix] = true
			if found, ok := all.familyLead(prefix); ok {
				found.file, found.dir = file, dir
				leads = append(leads, found)
			}
		}
	}
	slices.SortStableFunc(leads, byPrecedence)
	return leads
}

func byPrecedence(a, b lead) int { return cmp.Compare(precedence(a.name), precedence(b.name)) }

func precedence(name string) int {
	if i := slices.Index(mainVariables, name); i >= 0 {
		return i
	}
	return len(mainVariables)
}

func isDatabaseVariable(name string) bool { return name == "DSN" || familyOf(name) != "" }

// familyOf returns the prefix that a database's variables share: DB_, ORDERS_MYSQL_ or PG.
func familyOf(name string) string {
	prefix := ""
	for word := range strings.SplitSeq(name, "_") {
		prefix += word + "_"
		if len(prefix) < len(name) && (word == "DB" || word == "DATABASE" || word == "DATASOURCE" || engineIn(word) != "") {
			return prefix
		}
	}
	if strings.HasPrefix(name, "PG") {
		return "PG"
	}
	return ""
}

func (v variables) urlLead(name, prefix string) (lead, bool) {
	url := v[name]
	setting := strings.TrimPrefix(name, prefix)
	isNamedSo := name == "DSN" || prefix != "" && slices.Contains([]string{"URL", "URI", "DSN", "CONNECTION_STRING"}, setting) ||
		strings.HasPrefix(strings.ToLower(name), "connectionstrings__") && isADO(url)
	if !isDatabaseURL(url) && (!isNamedSo || url == "" || isForeign(url)) {
		return lead{}, false
	}
	found := lead{name: name, url: url}
	if prefix != "" && isNamedSo {
		found.fields.Engine = string(engineIn(cmp.Or(v.driver(prefix), prefix)))
		found.user, found.password = v.login(prefix)
	}
	return found, true
}

func (v variables) familyLead(prefix string) (lead, bool) {
	host, port := v.first(prefix, "HOST", "HOSTNAME", "SERVER"), v.first(prefix, "PORT", "TCP_PORT")
	database := v.first(prefix, "NAME", "DATABASE", "DB", "DBNAME", "DB_NAME")
	driver := v.driver(prefix)
	engine := engineIn(cmp.Or(driver, prefix))
	if driver == "" {
		engine = cmp.Or(engine, engineOnPort(port), source.MySQL)
	}
	found := lead{name: prefix + "*"}
	found.user, found.password = v.login(prefix)

	switch {
	case isUnfilled(driver):
		found.fields.Engine = unfilled
		return found, true
	case engine == source.SQLite:
		// Laravel ignores the host, and has a default file.
		if v[prefix+"CONNECTION"] != "" {
			host = cmp.Or(database, "database/database.sqlite")
		}
		file := cmp.Or(v.first(prefix, "PATH", "FILE"), host, database)
		found.fields = source.Fields{Engine: string(engine), Database: file}
		return found, file != "" && !isInMemory(file)
	}
	found.fields = source.Fields{
		Engine: string(engine), Host: host, Port: port, Database: database,
		SSLMode: v.first(prefix, "SSLMODE", "SSL_MODE"), CAFile: v.first(prefix, "SSLROOTCERT", "SSL_CA"),
		CertFile: v.first(prefix, "SSLCERT", "SSL_CERT"), KeyFile: v.first(prefix, "SSLKEY", "SSL_KEY"),
	}
	return found, engine != "" && host != "" && found.user+database != ""
}

func (v variables) driver(prefix string) string {
	driver := v.first(prefix, "TYPE", "CONNECTION", "DRIVER", "DIALECT", "ENGINE", "CLIENT", "ADAPTER")
	if scheme(driver) != "" {
		return ""
	}
	return driver
}

func (v variables) login(prefix string) (user, password string) {
	return v.first(prefix, "USER", "USERNAME"), v.first(prefix, "PASSWORD", "PASS", "PWD", "PASSWD")
}

func engineOnPort(port string) source.Engine {
	for _, image := range images() {
		if image.port == port {
			return image.engine
		}
	}
	return ""
}
