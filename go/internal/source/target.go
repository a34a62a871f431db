package source

import (
	"cmp"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"dsh-dbhub-live/internal/fault"
)

var (
	engineNames = map[string]Engine{
		"postgres": Postgres, "postgresql": Postgres, "mysql": MySQL, "mariadb": MariaDB,
		"sqlite": SQLite, "sqlite3": SQLite, "sqlserver": SQLServer, "mssql": SQLServer,
	}
	defaultPorts = map[Engine]int{Postgres: 5432, MySQL: 3306, MariaDB: 3306, SQLServer: 1433}
)

// Fields are the parts of a target as someone typed them.
type Fields struct {
	Engine, Host, Port, Database string
}

// Target checks the fields and fills in the defaults. A relative SQLite path
// starts at the workspace. No message repeats a field, which may hold part of a
// password when a connection string was cut in the wrong place.
func (f Fields) Target(workspace string) (Target, error) {
	engine, known := engineNames[strings.ToLower(strings.TrimSpace(f.Engine))]
	if !known {
		return Target{}, invalid("the database type is missing or unknown. Use postgres, mysql, mariadb, sqlite or sqlserver.")
	}
	host, port, database := strings.TrimSpace(f.Host), strings.TrimSpace(f.Port), strings.TrimSpace(f.Database)
	if strings.ContainsFunc(host+database, unicode.IsControl) {
		return Target{}, invalid("the host or the database name holds a line break or a control character. Remove it.")
	}
	if engine == SQLite {
		return fileTarget(cmp.Or(host, database), workspace)
	}

	target := Target{Engine: engine, Host: strings.Trim(host, "[]"), Port: defaultPorts[engine], Database: database}
	if !isHost(target.Host) {
		return Target{}, invalid("the host is missing or is not a host name or an IP address. Give it without a port, an account or a path.")
	}
	if port != "" {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil || number == 0 {
			return Target{}, invalid("the port is not a number from 1 to 65535. Correct it, or leave it out for the engine's default.")
		}
		target.Port = int(number)
	}
	return target, nil
}

func isHost(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	// Some resolvers read 127.1 or 0x7f000001 as an address, which would hide which server is meant.
	if _, err := strconv.ParseUint(host[strings.LastIndexByte(host, '.')+1:], 0, 64); err == nil {
		return false
	}
	return host != "" && !strings.ContainsFunc(host, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	})
}

func fileTarget(path, workspace string) (Target, error) {
	if path == "" || path == ":memory:" {
		return Target{}, invalid("no SQLite file is named. Give the path of an existing database file.")
	}
	return Target{Engine: SQLite, Database: absolute(path, workspace)}, nil
}

func absolute(path, workspace string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(workspace, path)
}

func invalid(message string) error {
	return fault.New(fault.InvalidInput, "%s", message)
}
