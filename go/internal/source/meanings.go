package source

import (
	"cmp"
	"slices"
	"strings"
)

// meanings holds the options of one string that say where it leads and how to log in.
type meanings map[meaning]string

// withODBC adds the options of the ODBC string that SQLAlchemy packs into one.
func withODBC(options []Option) ([]Option, error) {
	inner, err := readProperties(valueOf(options, odbcString))
	return append(options, inner...), err
}

func translate(options []Option) (meanings, error) {
	// A server's parameter may choose a schema, a role or a server, but it is never a host or a login.
	startup := slices.DeleteFunc(startupOptions(valueOf(options, serverOptions)), func(o Option) bool {
		return meaningOf(o.Key) != searchPath && meaningOf(o.Key) != refused
	})
	given := meanings{}
	for _, o := range slices.Concat(options, startup) {
		rule := ruleFor(o.Key)
		if rule.meaning == unknown || o.Value == "" {
			continue
		}
		if rule.refusal != nil && !Listed(rule.harmless, Normalize(o.Value)) {
			return nil, rule.refusal
		}
		// A socket replaces the placeholder host that Prisma and Cloud SQL put in the URL.
		if rule.meaning == hostName && strings.HasPrefix(o.Value, "/") {
			rule.meaning = socketPath
		}
		if earlier, repeated := given[rule.meaning]; repeated && earlier != o.Value && rule.refusal == nil {
			return nil, invalid("the string gives its host, database, login or another setting twice, with different " +
				"values. Keep one.")
		}
		given[rule.meaning] = o.Value
	}
	return given, nil
}

func (s meanings) connection(engine Engine, workspace string) (Target, Login, error) {
	fields, err := s.fields(engine, workspace)
	if err != nil {
		return Target{}, Login{}, err
	}
	traits := engine.Traits()
	if fields.Host == "" && fields.Database != "" && traits.Strings.DefaultHost != nil {
		fields.Host = traits.Strings.DefaultHost(fields.Port)
	}
	target, err := fields.Target(workspace)
	if err != nil || traits.IsFile {
		return target, Login{}, err
	}
	login, err := s.login()
	if err != nil {
		return Target{}, Login{}, err
	}
	target.ReadIntent = traits.HasInstances && Normalize(s[applicationIntent]) == "readonly"
	if traits.HasSearchPath {
		target.SearchPath = cmp.Or(s[searchPath], identifier(s[schemaName]))
	}
	return target, login, nil
}

func (s meanings) fields(engine Engine, workspace string) (Fields, error) {
	traits, host := engine.Traits(), cmp.Or(strings.Trim(s[socketPath], "()"), s[hostName])
	fields := Fields{Engine: string(engine), Host: host, Port: s[portNumber], Database: s[databaseName]}
	switch {
	case traits.IsFile && Normalize(s[fileMode]) == "memory":
		return Fields{}, engine.errNoFile()
	case traits.IsFile && s[passwordText] != "":
		return Fields{}, invalid("the %s file has a password, and encrypted files are not supported. "+
			"Use a decrypted copy.", traits.Title)
	// A missing separator leaves the next option, which may be the password, in a name that the model sees.
	case strings.Contains(fields.Database, "="),
		strings.Contains(host, "=") && (!traits.IsFile || namesOption(strings.ReplaceAll(host, " ", ";"))):
		return Fields{}, invalid("the host or the database name holds an =, so a separator is missing before an " +
			"option. Start a URL's options with ? and join them with &; elsewhere use ; or a space.")
	case traits.IsFile:
		return fields, nil
	}
	if instance := s[instanceName]; instance != "" && traits.HasInstances && !strings.Contains(host, `\`) {
		machine, port := cutPort(host)
		fields.Host = machine + `\` + instance + "," + port
	}
	return s.withTLS(fields, engine, workspace)
}

func (s meanings) login() (Login, error) {
	login := Login{User: s[userName], Password: s[passwordText]}
	if domain := s[domainName]; domain != "" && login.User != "" && !strings.Contains(login.User, `\`) {
		login.User = domain + `\` + login.User
	}
	ntlm := Normalize(s[authMethod]) == "ntlm"
	switch {
	case ntlm && !strings.Contains(login.User, `\`), s[domainName] != "" && login.User == "":
		return Login{}, invalid(`an NTLM login needs a domain and an account. Give the user as DOMAIN\name.`)
	case !ntlm && s[integratedLogin] != "" && !IsOff(s[integratedLogin]):
		return Login{}, invalid(`integrated security logs in as the current Windows user, which is not supported. ` +
			`Remove it and give a database account, or DOMAIN\user, with a password.`)
	}
	return login, nil
}

// identifier quotes Prisma's schema, which is one exact name, where search_path would fold or split it.
func identifier(name string) string {
	if name == "" || IsName(name, "_") && name == strings.ToLower(name) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// startupOptions reads libpq's options=-c name=value --name=value. A backslash keeps a space in a value.
func startupOptions(text string) (options []Option) {
	const keptSpace = "\x00"
	for word := range strings.FieldsSeq(strings.NewReplacer(`\ `, keptSpace, ", ", ",").Replace(text)) {
		setting, _ := CutAnyPrefix(word, "--", "-c")
		if key, value, _ := strings.Cut(setting, "="); setting != "" {
			options = append(options, Option{key, strings.ReplaceAll(value, keptSpace, " ")})
		}
	}
	return options
}
