package source

import (
	"net/url"
	"path/filepath"
	"strings"
)

// Parse reads a connection URL. It is lenient where net/url is not, because
// people paste passwords that hold #, @, spaces or Chinese without encoding them.
func Parse(text, workspace string) (Target, Login, error) {
	text = unquote(strings.TrimSpace(text))
	scheme, rest, found := strings.Cut(text, "://")
	if !found || strings.ContainsAny(text, "\r\n") {
		return Target{}, Login{}, invalid("the connection string is not one URL on one line. Write it as postgres://user:password@host:port/database or sqlite:///path/to/file.")
	}
	if engineNames[strings.ToLower(scheme)] == SQLite {
		target, err := fileTarget(filePath(rest), workspace)
		return target, Login{}, err
	}

	location, options, _ := strings.Cut(rest, "?")
	authority, database, _ := strings.Cut(location, "/")
	if strings.Contains(rest[len(authority):], "@") {
		return Target{}, Login{}, invalid("the URL has an @ after a / or a ?, so it is unclear where the password ends. Write / as %2F and ? as %3F in the password, and @ as %40 after the host.")
	}
	var login Login
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		user, password, _ := strings.Cut(authority[:at], ":")
		login, authority = Login{User: decode(user), Password: decode(password)}, authority[at+1:]
	}
	fields := Fields{Engine: scheme, Host: authority, Database: decode(database)}
	if colon := strings.LastIndexByte(authority, ':'); colon > strings.LastIndexByte(authority, ']') {
		fields.Host, fields.Port = authority[:colon], authority[colon+1:]
	}
	target, err := fields.Target(workspace)
	if err == nil {
		target.TLS, err = parseOptions(options, workspace)
	}
	return target, login, err
}

// parseOptions refuses what it does not know: dropping an option could silently
// turn off TLS or change the schema that a query reads.
func parseOptions(options, workspace string) (TLS, error) {
	var settings TLS
	for option := range strings.SplitSeq(options, "&") {
		name, value, _ := strings.Cut(option, "=")
		switch strings.ToLower(name) {
		case "":
		case "sslmode":
			switch mode := TLSMode(strings.ToLower(value)); mode {
			case TLSDisable, TLSRequire, TLSVerifyCA, TLSVerifyFull:
				settings.Mode = mode
			case "prefer":
				settings.Mode = TLSPrefer
			default:
				return TLS{}, invalid("sslmode has an unknown value. Use disable, prefer, require, verify-ca or verify-full.")
			}
		case "sslrootcert":
			settings.CAFile = absolute(decode(value), workspace)
		default:
			return TLS{}, invalid("the URL has an option other than sslmode and sslrootcert. Remove it.")
		}
	}
	return settings, nil
}

// filePath reads what follows sqlite://, where the third slash belongs to a
// POSIX path but not to /C:/x.db, /./x.db or /~/x.db.
func filePath(rest string) string {
	path, _, _ := strings.Cut(rest, "?")
	path = decode(path)
	bare := strings.TrimPrefix(path, "/")
	for _, prefix := range []string{"./", "../", "~/", ":memory:"} {
		if strings.HasPrefix(bare, prefix) {
			return bare
		}
	}
	if filepath.IsAbs(bare) {
		return bare
	}
	return path
}

// decode leaves text with a stray % as it is: that text was never encoded.
func decode(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

func unquote(text string) string {
	if last := len(text) - 1; last > 0 && text[0] == text[last] && strings.ContainsRune(`"'`, rune(text[0])) {
		return strings.TrimSpace(text[1:last])
	}
	return text
}
