package source

import (
	"cmp"
	"strings"
	"unicode"
)

// Fields are the parts of a target as someone typed them.
type Fields struct {
	// Host may also be host:port, host,port, host\instance, or the path of a socket or a SQLite file.
	Engine, Host, Port, Database string

	SSLMode, CAFile, CertFile, KeyFile string
}

// Target checks the fields and fills in the defaults. A relative path starts at
// the workspace. No message repeats a field, which may hold part of a password
// when a connection string was cut in the wrong place.
func (f Fields) Target(workspace string) (Target, error) {
	engine, defaultPort := engineNamed(f.Engine)
	if engine == "" {
		return Target{}, errUnknownEngine()
	}
	host, database := strings.TrimSpace(f.Host), strings.TrimSpace(f.Database)
	if strings.ContainsFunc(host+database, unicode.IsControl) {
		return Target{}, invalid("the host or the database name holds a line break or a control character. Remove it.")
	}
	if engine == SQLite {
		return fileTarget(cmp.Or(host, database), workspace)
	}

	target, err := parseAddress(engine, host)
	if err != nil {
		return Target{}, err
	}
	port, err := parsePort(f.Port)
	if err != nil {
		return Target{}, err
	}
	if port != 0 && target.Port != 0 && port != target.Port {
		return Target{}, invalid("two different ports are given, one of them with the host. Remove one.")
	}
	target.Port, target.Database = cmp.Or(target.Port, port), database
	if target.Instance == "" {
		target.Port = cmp.Or(target.Port, defaultPort)
	}
	if target.TLS, err = f.tls(workspace); err != nil {
		return Target{}, err
	}
	return target, nil
}

func (f Fields) tls(workspace string) (TLS, error) {
	mode, err := modeNamed(f.SSLMode)
	if err != nil || mode == TLSDisable {
		return TLS{Mode: mode}, err
	}
	file := func(path string) string {
		if path = strings.TrimSpace(path); path == "" {
			return ""
		}
		return Absolute(path, workspace)
	}
	settings := TLS{Mode: mode, CAFile: file(f.CAFile), CertFile: file(f.CertFile), KeyFile: file(f.KeyFile)}
	if (settings.CertFile == "") != (settings.KeyFile == "") {
		return TLS{}, invalid("a client certificate needs both its certificate file and its key file. Give both, or neither.")
	}
	// Whoever names a certificate does not mean to fall back to plain text.
	switch {
	case mode == TLSPrefer && settings.CAFile != "":
		settings.Mode = TLSVerifyCA
	case mode == TLSPrefer && settings.CertFile != "":
		settings.Mode = TLSRequire
	}
	return settings, nil
}
