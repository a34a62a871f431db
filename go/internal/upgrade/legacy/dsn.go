package legacy

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/source"
)

// readDSN gives a stored DSN the meaning that it had to DBHub, which ran in the data
// folder. A form that DBHub could not connect with is read as if it were pasted today.
// Options for the session are honoured in either case, so that it sees what the application sees.
func readDSN(dsn, dir, workspace string) (source.Target, source.Login, error) {
	scheme, rest, _ := strings.Cut(dsn, "://")
	if scheme == "sqlite" {
		target, err := source.Fields{Engine: scheme, Host: filePath(rest, dir)}.Target(dir)
		_, query, _ := strings.Cut(rest, "?")
		target.Options = source.ParseOptions(target.Engine, query)
		return target, source.Login{}, err
	}
	location, query, _ := strings.Cut(rest, "?")
	authority, database, _ := strings.Cut(location, "/")
	at := strings.LastIndexByte(authority, '@')
	user, password, _ := strings.Cut(authority[:max(at, 0)], ":")
	// DBHub cut a password at a raw / or ?, and what it then took for the address must not be shown.
	cutInPassword := strings.Contains(database, "@") || strings.Contains(query, "@") && (at < 0 || database == "")
	hasProperties := strings.ContainsAny(location[at+1:], ";=") || scheme == "sqlserver" && namesPassword(authority)
	isKnown := slices.Contains([]string{"mysql", "mariadb", "postgres", "postgresql", "sqlserver"}, scheme)
	if cutInPassword || hasProperties || !isKnown {
		return source.Parse(dsn, workspace)
	}

	login := source.Login{User: decode(user), Password: decode(password)}
	options := map[string]string{}
	for pair := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		options[key] = decode(value)
	}
	fields := source.Fields{Engine: scheme, Host: authority[at+1:], Database: decode(database)}
	fields.SSLMode = options["sslmode"]
	switch scheme {
	case "sqlserver":
		return sqlServer(fields, login, options)
	case "postgres", "postgresql":
		// Unlike libpq, DBHub checked nothing under require, even with a CA.
		if strings.HasPrefix(fields.SSLMode, "verify-") {
			fields.CAFile = options["sslrootcert"]
		}
		if fields.SSLMode != "" && options["sslcert"] != "" && options["sslkey"] != "" {
			fields.CertFile, fields.KeyFile = options["sslcert"], options["sslkey"]
		}
	}
	target, err := fields.Target(dir)
	target.Options = source.ParseOptions(target.Engine, query)
	return target, login, err
}

// namesPassword finds Prisma's host;password=p@ss, which has an @ but no login before it.
func namesPassword(authority string) bool {
	authority = strings.ToLower(authority)
	return strings.Contains(authority, ";password=") || strings.Contains(authority, ";pwd=")
}

func sqlServer(
	fields source.Fields, login source.Login, options map[string]string,
) (source.Target, source.Login, error) {
	switch method := options["authentication"]; {
	case method == "ntlm" && options["domain"] != "":
		login.User = options["domain"] + `\` + login.User
	case method != "":
		return source.Target{}, source.Login{}, unreadable(
			"it logs in through Azure AD, or through NTLM without a domain.")
	}
	// Under prefer the login is always encrypted, which old servers that worked without TLS cannot do.
	fields.SSLMode = cmp.Or(fields.SSLMode, string(source.TLSDisable))
	target, err := fields.Target("")
	// An instance was looked up even when the DSN had a port.
	if instance := options["instanceName"]; instance != "" && err == nil {
		fields.Host = target.Host + `\` + instance
		target, err = fields.Target("")
	}
	target.ReadIntent = strings.EqualFold(options["applicationIntent"], "ReadOnly")
	return target, login, err
}

// filePath reads what follows sqlite://. The form put a slash before whatever path was typed.
func filePath(rest, dir string) string {
	path, _, _ := strings.Cut(rest, "?")
	path = strings.NewReplacer("%25", "%", "%3F", "?", "%3f", "?").Replace(path)
	typed := strings.TrimPrefix(path, "/")
	// To DBHub 1.4, four slashes meant a relative path.
	if relative := filepath.Join(dir, typed); strings.HasPrefix(typed, "/") && !exists(typed) && exists(relative) {
		return relative
	}
	hasDrive := len(typed) > 1 && typed[1] == ':'
	starts := []string{"/", `\`, "./", "../", `.\`, "~/", `~\`, ":memory:"}
	if hasDrive || slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(typed, start) }) {
		return typed
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// decode takes text that is not valid percent-encoding to be raw.
func decode(text string) string {
	decoded, _ := url.PathUnescape(text)
	return cmp.Or(decoded, text)
}
