package source

import (
	"cmp"
	"slices"
	"strings"
)

// meanings holds the options of one string that say where it leads and how to log in.
type meanings map[meaning]string

// withODBC adds the options of the ODBC string that SQLAlchemy packs into one.
func withODBC(options []option) ([]option, error) {
	inner, err := readProperties(valueOf(options, odbcString))
	return append(options, inner...), err
}

func translate(options []option) (meanings, error) {
	// A server's parameter may choose a schema, a role or a server, but it is never a host or a login.
	startup := slices.DeleteFunc(startupOptions(valueOf(options, serverOptions)), func(o option) bool {
		return meaningOf(o.key) != searchPath && meaningOf(o.key) != refused
	})
	given := meanings{}
	for _, o := range slices.Concat(options, startup) {
		rule := ruleFor(o.key)
		if rule.meaning == unknown || o.value == "" {
			continue
		}
		if rule.refusal != "" && !listed(rule.harmless, normalize(o.value)) {
			return nil, invalid(rule.refusal)
		}
		// A socket replaces the placeholder host that Prisma and Cloud SQL put in the URL.
		if rule.meaning == hostName && strings.HasPrefix(o.value, "/") {
			rule.meaning = socketPath
		}
		if earlier, repeated := given[rule.meaning]; repeated && earlier != o.value && rule.refusal == "" {
			return nil, invalid("the string gives its host, database, login or another setting twice, with different values. Keep one.")
		}
		given[rule.meaning] = o.value
	}
	return given, nil
}

func (s meanings) connection(engine Engine, workspace string) (Target, Login, error) {
	fields, err := s.fields(engine, workspace)
	if err != nil {
		return Target{}, Login{}, err
	}
	if fields.Host == "" && fields.Database != "" && engine == Postgres {
		fields.Host = defaultPostgresHost(cmp.Or(fields.Port, "5432"))
	}
	target, err := fields.Target(workspace)
	if err != nil || engine == SQLite {
		return target, Login{}, err
	}
	login, err := s.login()
	if err != nil {
		return Target{}, Login{}, err
	}
	target.ReadIntent = engine == SQLServer && normalize(s[applicationIntent]) == "readonly"
	if engine == Postgres {
		target.SearchPath = cmp.Or(s[searchPath], identifier(s[schemaName]))
	}
	return target, login, nil
}

func (s meanings) fields(engine Engine, workspace string) (Fields, error) {
	fields := Fields{Engine: string(engine), Host: cmp.Or(strings.Trim(s[socketPath], "()"), s[hostName]), Port: s[portNumber], Database: s[databaseName]}
	switch {
	case engine == SQLite && normalize(s[fileMode]) == "memory":
		return Fields{}, errNoFile()
	case engine == SQLite && s[passwordText] != "":
		return Fields{}, invalid("the SQLite file has a password, and encrypted files are not supported. Use a decrypted copy.")
	// A missing separator leaves the next option, which may be the password, in a name that the model sees.
	case strings.Contains(fields.Database, "="), strings.Contains(fields.Host, "=") && (engine != SQLite || namesOption(strings.ReplaceAll(fields.Host, " ", ";"))):
		return Fields{}, invalid("the host or the database name holds an =, so a separator is missing before an option. Start a URL's options with ? and join them with &; elsewhere use ; or a space.")
	case engine == SQLite:
		return fields, nil
	}
	if instance := s[instanceName]; instance != "" && engine == SQLServer && !strings.Contains(fields.Host, `\`) {
		host, port := cutPort(fields.Host)
		fields.Host = host + `\` + instance + "," + port
	}
	return s.withTLS(fields, engine, workspace)
}

func (s meanings) login() (Login, error) {
	login := Login{User: s[userName], Password: s[passwordText]}
	if domain := s[domainName]; domain != "" && login.User != "" && !strings.Contains(login.User, `\`) {
		login.User = domain + `\` + login.User
	}
	ntlm := normalize(s[authMethod]) == "ntlm"
	switch {
	case ntlm && !strings.Contains(login.User, `\`), s[domainName] != "" && login.User == "":
		return Login{}, invalid(`an NTLM login needs a domain and an account. Give the user as DOMAIN\name.`)
	case !ntlm && s[integratedLogin] != "" && !isOff(s[integratedLogin]):
		return Login{}, invalid(`integrated security logs in as the current Windows user, which is not supported. Remove it and give a database account, or DOMAIN\user, with a password.`)
	}
	return login, nil
}

// identifier quotes Prisma's schema, which is one exact name, where search_path would fold or split it.
func identifier(name string) string {
	if name == "" || isName(name, "_") && name == strings.ToLower(name) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// defaultPostgresHost is where libpq's usual builds look when a string names no host.
func defaultPostgresHost(port string) string {
	for _, folder := range []string{"/var/run/postgresql", "/tmp"} {
		if exists(folder + "/.s.PGSQL." + port) {
			return folder
		}
	}
	return "localhost"
}
