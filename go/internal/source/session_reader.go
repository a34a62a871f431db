package source

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxSettings     = 32
	maxValueBytes   = 512
	maxIgnoredNames = 10
	maxNameBytes    = 63
)

// sessionReader collects Options. Each option of a string is honoured, is known to be harmless to drop, or is named.
type sessionReader struct {
	engine   Engine
	options  Options
	settings []option
	mysql    mysqlSession

	ignored []string
	unnamed int
	// afterSecret means that the next key may be the rest of a password that held a separator.
	afterSecret bool
}

func readSession(engine Engine, s scheme, options []option) Options {
	r := &sessionReader{engine: engine.Protocol(), mysql: newMySQLSession(s, options)}
	r.each(options, r.read)
	r.chooseCharset()
	for _, setting := range r.settings {
		r.options.Settings = r.options.Settings.With(setting.key, setting.value)
	}
	if r.unnamed > 0 {
		r.ignored = append(r.ignored, fmt.Sprint(r.unnamed, " unnamed"))
	}
	r.options.Ignored = strings.Join(r.ignored, ", ")
	return r.options
}

// each passes every option to read, which reports whether it has dealt with it, and names the others.
func (r *sessionReader) each(options []option, read func(option) bool) {
	r.afterSecret = false
	for _, o := range options {
		if o.key = strings.TrimSpace(o.key); o == (option{}) {
			continue
		}
		familiar := read(o) || isTuning(o)
		if !familiar {
			familiar = isFamiliar(o.key)
			r.ignore(o.key, familiar || !r.afterSecret && o.value != "")
		}
		if familiar {
			r.afterSecret = meaningOf(o.key) == passwordText && o.value != ""
		} else {
			r.afterSecret = r.afterSecret || soundsSecret(o.key)
		}
	}
}

func (r *sessionReader) read(o option) bool {
	if meaning := meaningOf(o.key); meaning != unknown {
		return o.value == "" || r.readMeaning(meaning, o.value)
	}
	switch {
	case r.readAccess(o):
		return true
	case r.engine == Postgres:
		return r.readParameter(o)
	case r.engine == MySQL:
		return r.readMySQL(o)
	}
	return r.engine == SQLite && r.readSQLite(o)
}

// readMeaning reports whether an option of optionRules has its effect on this engine.
func (r *sessionReader) readMeaning(meaning meaning, value string) bool {
	switch meaning { //nolint:exhaustive // the others apply to every engine
	case searchPath, schemaName:
		return r.engine == Postgres
	case instanceName:
		return r.engine == SQLServer
	case serverOptions:
		if r.engine == Postgres {
			r.each(startupOptions(value), r.readStartupOption)
		}
		return r.engine == Postgres
	case applicationIntent, fileMode:
		return r.readOnlyIf(listed("readonly ro", normalize(value))) ||
			listed("readwrite readwritecreate rw rwc", normalize(value))
	}
	return true
}

const (
	// readOnlySwitches are the drivers' own, and readOnlyVariables the servers'.
	readOnlySwitches  = "readonly queryonly"
	readOnlyVariables = "defaulttransactionreadonly transactionreadonly txreadonly"
	serverKindKeys    = "targetsessionattrs targetsessionattributes targetservertype"
)

// readAccess reads a request for a read-only session. A value that does not clearly say no says yes.
func (r *sessionReader) readAccess(o option) bool {
	key, value := normalize(o.key), normalize(strings.Trim(o.value, `'" `))
	switch {
	case listed(readOnlySwitches, key):
		return r.readOnlyIf(!isOff(value)) || isOff(value)
	// To turn one off would undo the administrator's default, so that is not honoured.
	case listed(readOnlyVariables, key):
		return r.readOnlyIf(!isOff(value))
	// With one host, the other kinds of server leave nothing to choose.
	case listed(serverKindKeys, key):
		r.readOnlyIf(listed("readonly standby secondary slave", value))
		return true
	}
	return false
}

func (r *sessionReader) readOnlyIf(asked bool) bool {
	r.options.ReadOnly = r.options.ReadOnly || asked
	return asked
}

// set keeps a setting if its value is plain. Anything else is an expression, or has
// swallowed the next option, which may be the password, for want of a separator.
func (r *sessionReader) set(name, value string) bool {
	return (value == "" || isName(value, " _-+:./,")) && r.keep(name, value)
}

// keep lets the last of several values win, as the servers do.
func (r *sessionReader) keep(name, value string) bool {
	if r.unset(name); len(r.settings) == maxSettings || len(value) > maxValueBytes {
		return false
	}
	r.settings = append(r.settings, option{name, value})
	return true
}

func (r *sessionReader) unset(name string) {
	r.settings = slices.DeleteFunc(r.settings, func(earlier option) bool { return earlier.key == name })
}

// ignore records an option that is not honoured. One whose name is not safe to repeat is only counted.
func (r *sessionReader) ignore(name string, safe bool) {
	switch {
	case slices.Contains(r.ignored, name):
	case safe && isName(name, " _-.[]") && len(name) <= maxNameBytes && len(r.ignored) < maxIgnoredNames:
		r.ignored = append(r.ignored, name)
	default:
		r.unnamed++
	}
}

// isFamiliar reports whether some driver or server has the key, which is then no piece of a password.
func isFamiliar(key string) bool {
	return meaningOf(key) != unknown || slices.ContainsFunc([]string{
		unhonouredKeys, readOnlyVariables, postgresParameters, mysqlVariables, setStatementKeys, setListKeys,
	}, func(names string) bool { return listed(strings.ReplaceAll(names, "_", ""), normalize(key)) })
}

func soundsSecret(key string) bool {
	key = normalize(key)
	return slices.ContainsFunc(strings.Fields("pass pwd psw secret token key jwt salt auth cred session"),
		func(word string) bool { return strings.Contains(key, word) })
}

// unquoted removes a pair of SQL's quotes.
func unquoted(value string) (inner string, quoted bool) {
	if n := len(value); n >= 2 && value[0] == value[n-1] && (value[0] == '\'' || value[0] == '"') {
		return value[1 : n-1], true
	}
	return value, false
}

// isIdentifier reports whether name is a server's name in lower case, which needs no quotes.
func isIdentifier(name string) bool {
	return name != "" && name[0] > '9' && len(name) <= maxNameBytes &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_0123456789") == ""
}
