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
		return Target{}, Login{}, invalid("the connection string is for another database type than the one chosen. " +
			"Change one of them.")
	}
	if engine = cmp.Or(named, engine, inferEngine(options)); engine == "" {
		return Target{}, Login{}, invalid("the connection string does not show which database type it is for. " +
			"Put sqlserver:, postgres:, mysql: or sqlite: in front of it.")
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
		target.Options = readOptions(engine, s, options)
	}
	return target, login, err
}

// ParseOptions reads a URL's query alone, for a caller that has its own reading of where the URL leads.
func ParseOptions(engine Engine, query string) Options {
	return readOptions(engine, Scheme{}, queryOptions(query))
}

// clusterModes follow the scheme in a JDBC URL with several hosts.
const clusterModes = "loadbalance replication sequential failover aurora"

// readForm takes a string apart, and returns the engine if the string names one.
func readForm(expected Engine, text, workspace string) (engine Engine, options []Option, err error) {
	s, rest := cutScheme(text)
	address, isURL := strings.CutPrefix(rest, "//")
	firstKey, _, hasPairs := strings.Cut(rest, "=")
	hasPairs = hasPairs && IsName(firstKey, " _-")
	path, query := cutFileOptions(text)
	switch {
	case !isURL && isGoDSN(text):
		if s = (Scheme{engine: expected, isGoDSN: true}); !expected.Traits().Strings.TakesGoDSN {
			s.engine = EngineWith(func(t Traits) bool { return t.Strings.TakesGoDSN })
		}
		options, err = readURL(s, text)
	case s.engine.IsFile() && !hasPairs:
		options, err = readFileURL(s, rest, workspace)
	case s.engine != "" && (s.Driver == "srv" || !isURL && Listed(clusterModes, strings.Split(rest, ":")[0])):
		err = errSeveralHosts
	case s.engine.Traits().Strings.TakesPropertyURL && isURL && hasProperties(address):
		options, err = readPropertyURL(address)
	case s.engine != "" && isURL:
		options, err = readURL(s, address)
	case hasPairs:
		var libpq bool
		if options, libpq, err = readPairs(rest); libpq && s.engine == "" && expected == "" {
			s.engine = cmp.Or(inferEngine(options), EngineWith(func(t Traits) bool { return t.Strings.TakesLibpq }))
		}
	case strings.Contains(text, "://") || s.IsJDBC && s.engine == "":
		err = errUnknownEngine()
	case expected.IsFile():
		return expected, append(queryOptions(query), Option{"host", path}), nil
	case byExtension(path) != "" && !strings.Contains(text, "@"):
		return byExtension(path), append(queryOptions(query), Option{"host", path}), nil
	default:
		err = invalid("the text is not a connection string of a known form. " + howToWrite)
	}
	return s.engine, options, err
}

// Scheme is what stands before the address, as in jdbc:mysql: or postgresql+asyncpg:.
type Scheme struct {
	engine          Engine
	Name, Driver    string
	IsJDBC, IsR2DBC bool
	// isGoDSN marks go-sql-driver's form, which has no scheme and encodes no login.
	isGoDSN bool
}

// cutScheme returns no engine, and all of the text, if it knows no such scheme.
func cutScheme(text string) (s Scheme, rest string) {
	rest, s.IsJDBC = CutAnyPrefix(text, "jdbc:")
	rest, s.IsR2DBC = CutAnyPrefix(rest, "r2dbc:")
	for wrapped := true; wrapped; {
		rest, wrapped = CutAnyPrefix(rest, "pool:", "p6spy:", "log4jdbc:", "jtds:")
	}
	name, rest, found := strings.Cut(rest, ":")
	s.Name, s.Driver, _ = strings.Cut(strings.ToLower(name), "+")
	if s.engine = EngineNamed(s.Name); s.Name == "file" {
		s.engine = fileEngine()
	}
	if !found || s.engine == "" || !IsName(name, "+_") {
		return Scheme{IsJDBC: s.IsJDBC}, text
	}
	// Java's and Python's SQLite drivers take a file: URI after their own scheme.
	if uri, nested := CutAnyPrefix(rest, "file:", "///file:"); nested && s.engine.IsFile() {
		s.Name, rest = "file", uri
	}
	return s, rest
}
