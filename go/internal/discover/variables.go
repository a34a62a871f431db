package discover

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/source"
)

// mainVariables name the application's own database, the likeliest first.
var mainVariables = []string{"DSN", "DATABASE_URL", "DB_URL", "DB_*", "DATABASE_*"}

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

// variableSpecs finds the connections that a file's own variables take part in.
// all also holds those that the file inherits.
func variableSpecs(p *project, file, dir string, own, all variables) []spec {
	var specs []spec
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if len(specs) > maxSpecsPerFile {
			break
		}
		prefix := familyOf(name)
		if found, ok := all.urlSpec(name, prefix); ok {
			found.url, found.err = p.pythonURL(dir, p.symfonyURL(dir, found.url, all))
			found.file, found.dir, found.isVariable = file, p.urlBase(dir, found.url), true
			specs = append(specs, found)
		} else if prefix != "" && !seen[prefix] {
			seen[prefix] = true
			if found, ok := p.familySpec(dir, prefix, all); ok {
				found.file, found.dir, found.isVariable = file, dir, true
				specs = append(specs, found)
			}
		}
	}
	slices.SortStableFunc(specs, byPrecedence)
	return specs
}

func byPrecedence(a, b spec) int { return cmp.Compare(precedence(a.name), precedence(b.name)) }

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
		if len(prefix) < len(name) && (isListed("DB DATABASE DATASOURCE", word) || engineIn(word) != "") {
			return prefix
		}
	}
	if strings.HasPrefix(name, "PG") {
		return "PG"
	}
	return ""
}

func (v variables) urlSpec(name, prefix string) (spec, bool) {
	url := v[name]
	setting := strings.TrimPrefix(name, prefix)
	isNamedAsURL := name == "DSN" || prefix != "" && isListed("URL URI DSN CONNECTION_STRING", setting) ||
		strings.HasPrefix(strings.ToLower(name), "connectionstrings__") && isADO(url)
	if !isDatabaseURL(url) && (!isNamedAsURL || url == "" || isForeign(url)) {
		return spec{}, false
	}
	found := spec{name: name, url: url}
	if prefix != "" && isNamedAsURL {
		found.fields.Engine = string(engineIn(cmp.Or(v.driver(prefix), prefix)))
		found.user, found.password = v.login(prefix)
		found.options = v.options(prefix, cmp.Or(engineIn(scheme(url)), source.Engine(found.fields.Engine)))
	}
	return found, true
}

// urlTargets returns where the variables that hold a database's URL lead.
func (v variables) urlTargets() (targets []source.Target) {
	for _, name := range slices.Sorted(maps.Keys(v)) {
		if len(targets) < maxSpecsPerFile && isDatabaseURL(v[name]) && !engineIn(scheme(v[name])).IsFile() {
			if target, _, err := source.Parse(v[name], ""); err == nil {
				targets = append(targets, target)
			}
		}
	}
	return targets
}

func (p *project) familySpec(dir, prefix string, v variables) (spec, bool) {
	found := spec{name: prefix + "*", fields: source.Fields{
		Host: v.first(prefix, "HOST", "HOSTNAME", "SERVER"), Port: v.first(prefix, "PORT", "TCP_PORT", "HOSTPORT"),
		Database: v.first(prefix, "NAME", "DATABASE", "DB", "DBNAME", "DB_NAME"),
		SSLMode:  v.first(prefix, "SSLMODE", "SSL_MODE"), CAFile: v.first(prefix, "SSLROOTCERT", "SSL_CA"),
		CertFile: v.first(prefix, "SSLCERT", "SSL_CERT"), KeyFile: v.first(prefix, "SSLKEY", "SSL_KEY"),
	}}
	found.user, found.password = v.login(prefix)
	driver := v.driver(prefix)
	engine := engineIn(cmp.Or(driver, prefix))
	if found.fields.Host == "" && prefix == "DB_" && v.isLaravel(prefix) && v["DB_DATABASE"] != "" && engine != "" {
		found.fields.Host = p.laravelHost(dir, engine, found.fields.Database)
	}
	switch {
	case isUnfilled(driver):
		found.fields = source.Fields{Engine: unfilled}
		return found, true
	case engine.IsFile():
		file := v.sqliteFile(prefix, found.fields)
		found.fields, found.options = source.Fields{Engine: string(engine), Database: file}, v.options(prefix, engine)
		return found, file != "" && !isInMemory(file)
	case found.fields.Host == "" || found.user+found.fields.Database == "":
		return found, false
	case engine == "" && driver == "":
		if engine, found.isGuess, found.err = p.inferEngine(dir, found.fields, v); found.err != nil {
			return found, true
		}
	case engine == "":
		// It is another kind of database, or the name of a connection in the application's configuration.
		engine = soleEngine(enginesOf(p.configuredFor(dir, found.fields)))
	}
	found.fields.Engine, found.options = string(engine), v.options(prefix, engine)
	if same := p.configuredFor(dir, found.fields); found.fields.Port == "" && len(same) > 0 && same[0].Port != 0 {
		found.fields.Port = strconv.Itoa(same[0].Port)
	}
	// SOCKET is the path of the socket itself, which an engine with a SocketPrefix does not take.
	if traits := engine.Traits(); traits.HasSocket && traits.SocketPrefix == "" {
		found.fields.Host = cmp.Or(v[prefix+"SOCKET"], found.fields.Host)
	}
	return found, engine != ""
}

// sqliteFile picks the file out of settings that were made for a server.
func (v variables) sqliteFile(prefix string, fields source.Fields) string {
	switch file := v.first(prefix, "PATH", "FILE", "FILENAME"); {
	case file != "":
		return file
	case v.isLaravel(prefix):
		return cmp.Or(fields.Database, "database/database.sqlite")
	// CodeIgniter has a folder for files that are given by their name alone.
	case v[prefix+"DBDRIVER"] != "" && !strings.ContainsAny(fields.Database, `/\:`):
		return "writable/" + fields.Database
	case isLocal(fields.Host):
		return fields.Database
	}
	return cmp.Or(fields.Host, fields.Database)
}

func (v variables) driver(prefix string) string {
	driver := v.first(prefix, "TYPE", "CONNECTION", "DRIVER", "DIALECT", "ENGINE", "CLIENT", "ADAPTER", "DBDRIVER")
	if scheme(driver) != "" {
		return ""
	}
	return driver
}

func (v variables) login(prefix string) (user, password string) {
	password = v.first(prefix, "PASSWORD", "PASS", "PWD", "PASSWD")
	if password == "null" && v.isLaravel(prefix) {
		password = ""
	}
	return v.first(prefix, "USER", "USERNAME"), password
}

func (v variables) isLaravel(prefix string) bool { return v[prefix+"CONNECTION"] != "" }

func (v variables) options(prefix string, engine source.Engine) options {
	kept := optionsFor(engine, v.first(prefix, "CHARSET", "ENCODING"), v.first(prefix, "COLLATION", "DBCOLLAT"),
		v.first(prefix, "SEARCH_PATH", "SCHEMA"))
	kept = kept.with("readonly", v.first(prefix, "READONLY", "READ_ONLY"))
	switch {
	case prefix == "PG":
		return kept.with("options", v["PGOPTIONS"]).with("timezone", v["PGTZ"]).with("datestyle", v["PGDATESTYLE"])
	case engine.IsFile():
		return kept.with("foreign_keys", v[prefix+"FOREIGN_KEYS"])
	}
	return kept
}
