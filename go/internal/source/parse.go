package source

import (
	"cmp"
	"strings"
)

const howToWrite = "Write it as postgres://user:password@host:port/database or sqlite:///path/to/file."

// Parse reads a connection string in any form of doc/connection-strings.md.
// Relative paths start at the workspace. No error repeats any of the text.
func Parse(text, workspace string) (Target, Login, error) {
	return ParseAs("", text, workspace)
}

// ParseAs is Parse for a caller that knows the engine, which an ADO.NET string does not name.
func ParseAs(engine Engine, text, workspace string) (Target, Login, error) {
	text, err := unwrap(text)
	if err != nil {
		return Target{}, Login{}, err
	}
	named, options, err := readForm(engine, text, workspace)
	if err != nil {
		return Target{}, Login{}, err
	}
	if engine != "" && named != "" && engine.Protocol() != named.Protocol() {
		return Target{}, Login{}, invalid("the connection string is for another database type than the one chosen. Change one of them.")
	}
	if engine = cmp.Or(named, engine, inferEngine(options)); engine == "" {
		return Target{}, Login{}, invalid("the connection string does not show which database type it is for. Put sqlserver:, postgres:, mysql: or sqlite: in front of it.")
	}
	if options, err = withODBC(options); err != nil {
		return Target{}, Login{}, err
	}
	given, err := translate(options)
	if err != nil {
		return Target{}, Login{}, err
	}
	target, login, err := given.connection(engine, workspace)
	if err == nil {
		s, _ := cutScheme(text)
		target.Options = readSession(engine, s, options)
	}
	return target, login, err
}

// ParseOptions reads a URL's query alone, for a caller that has its own reading of where the URL leads.
func ParseOptions(engine Engine, query string) Options {
	return readSession(engine, scheme{}, queryOptions(query))
}

// readForm takes a string apart, and returns the engine if the string names one.
func readForm(expected Engine, text, workspace string) (engine Engine, options []option, err error) {
	s, rest := cutScheme(text)
	address, isURL := strings.CutPrefix(rest, "//")
	firstKey, _, hasPairs := strings.Cut(rest, "=")
	hasPairs = hasPairs && isName(firstKey, " _-")
	path, query := cutFileOptions(text)
	switch {
	case !isURL && isGoDSN(text):
		options, err = readURL(scheme{engine: MySQL, goDSN: true}, text)
		if expected == MariaDB {
			return MariaDB, options, err
		}
		return MySQL, options, err
	case s.engine == SQLite && !hasPairs:
		options, err = readFileURL(s, rest, workspace)
	case s.engine != "" && (s.driver == "srv" || !isURL && listed("loadbalance replication sequential failover aurora", strings.Split(rest, ":")[0])):
		err = invalid(severalHosts)
	case s.engine == SQLServer && isURL && hasProperties(address):
		options, err = readPropertyURL(address)
	case s.engine != "" && isURL:
		options, err = readURL(s, address)
	case hasPairs:
		var libpq bool
		if options, libpq, err = readPairs(rest); libpq && s.engine == "" && expected == "" {
			return cmp.Or(inferEngine(options), Postgres), options, err
		}
	case strings.Contains(text, "://") || s.jdbc && s.engine == "":
		err = errUnknownEngine()
	case expected == SQLite || hasDatabaseExtension(path) && !strings.Contains(text, "@"):
		return SQLite, append(queryOptions(query), option{"host", path}), nil
	default:
		err = invalid("the text is not a connection string of a known form. " + howToWrite)
	}
	return s.engine, options, err
}

// scheme is what stands before the address, as in jdbc:mysql: or postgresql+asyncpg:.
type scheme struct {
	engine       Engine
	name, driver string
	jdbc, r2dbc  bool
	// goDSN marks go-sql-driver's form, which has no scheme and encodes no login.
	goDSN bool
}

// cutScheme returns no engine, and all of the text, if it knows no such scheme.
func cutScheme(text string) (s scheme, rest string) {
	rest, s.jdbc = cutAnyPrefix(text, "jdbc:")
	rest, s.r2dbc = cutAnyPrefix(rest, "r2dbc:")
	for wrapped := true; wrapped; {
		rest, wrapped = cutAnyPrefix(rest, "pool:", "p6spy:", "log4jdbc:", "jtds:")
	}
	name, rest, found := strings.Cut(rest, ":")
	s.name, s.driver, _ = strings.Cut(strings.ToLower(name), "+")
	if s.engine = EngineNamed(s.name); s.name == "file" {
		s.engine = SQLite
	}
	if !found || s.engine == "" || !isName(name, "+_") {
		return scheme{jdbc: s.jdbc}, text
	}
	// Java's and Python's SQLite drivers take a file: URI after their own scheme.
	if uri, nested := cutAnyPrefix(rest, "file:", "///file:"); nested && s.engine == SQLite {
		s.name, rest = "file", uri
	}
	return s, rest
}
