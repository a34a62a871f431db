package testdb

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"dsh-dbhub-live/internal/source"
)

// onlyEngine, if set, is the one engine whose tests run, and TESTDB_BIN holds the programs of the version to run.
var onlyEngine = source.Engine(os.Getenv("TESTDB_ONLY"))

// otherVersion is the folder of the programs that replace an engine's usual ones, if any.
func otherVersion(engine source.Engine) string {
	if engine != onlyEngine {
		return ""
	}
	return os.Getenv("TESTDB_BIN")
}

func (s *Server) startPostgres() error {
	postgres, err := find("postgres", cmp.Or(otherVersion(source.Postgres), "/usr/lib/postgresql/*/bin"))
	if err != nil {
		return err
	}
	bin, data, port := filepath.Dir(postgres), filepath.Join(s.Dir, "data"), strconv.Itoa(s.Port)
	s.client = func(database string) []string {
		return []string{
			filepath.Join(bin, "psql"), "-XAtq", "-F", "\t", "-P", "null=NULL", "-v", "ON_ERROR_STOP=1",
			fmt.Sprintf("host=%s port=%s user=postgres dbname=%s client_encoding=UTF8", s.Dir, port, database),
		}
	}
	err = s.initialize(filepath.Join(bin, "initdb"), "-D", data, "-U", "postgres", "-E", "UTF8", "--locale=C",
		"--auth-local=trust", "--auth-host=scram-sha-256", "--no-sync")
	if err != nil {
		return err
	}
	server := []string{postgres, "-D", data, "-p", port, "-h", "127.0.0.1", "-k", s.Dir, "-c", "fsync=off"}
	err = s.launch("postgres", append(server, s.tlsOptions()...)...)
	if err != nil {
		return err
	}
	_, err = runClient(s.client("postgres"),
		fmt.Sprintf("CREATE ROLE %s SUPERUSER LOGIN PASSWORD '%s'", s.Login.User, s.Login.Password))
	return err
}

func (s *Server) startMariaDB() error {
	server, err := find("mariadbd", "/usr/sbin")
	if err != nil {
		return err
	}
	err = s.initialize("mariadb-install-db", "--no-defaults", "--datadir="+filepath.Join(s.Dir, "data"),
		"--auth-root-authentication-method=normal", "--skip-test-db", "--innodb-log-file-size=16M", s.ownTmpdir())
	if err != nil {
		return err
	}
	return s.launchMySQLFamily("mariadb", server, "--no-defaults", "--innodb-log-file-size=16M")
}

func (s *Server) startMySQL() error {
	return s.startProvisionedMySQL("mysql", "--loose-innodb-redo-log-capacity=16M", "--loose-mysqlx=off",
		"--log-bin-trust-function-creators", "--sync-binlog=0", "--gtid-mode=off", "--enforce-gtid-consistency=off")
}

func (s *Server) startMySQL57() error {
	return s.startProvisionedMySQL("mysql57", "--innodb-log-file-size=8M")
}

func (s *Server) startProvisionedMySQL(folder string, options ...string) error {
	// Not from PATH, where mysqld is often MariaDB.
	bin, err := provisioned(filepath.Join(".cache", folder, "bin"))
	if err != nil {
		return err
	}
	client, err := find("mysql", cmp.Or(otherVersion(source.MySQL), bin), bin)
	if err != nil {
		return err
	}
	bin = cmp.Or(otherVersion(source.MySQL), bin)
	// The build of 5.7 does not find its own error messages.
	messages := "--lc-messages-dir=" + filepath.Join(bin, "..", "share", "mysql")
	server := slices.Concat([]string{filepath.Join(bin, "mysqld"), "--no-defaults", "--user=root", messages}, options)
	data := "--datadir=" + filepath.Join(s.Dir, "data")
	if err := s.initialize(append(server, "--initialize-insecure", s.ownTmpdir(), data)...); err != nil {
		return err
	}
	return s.launchMySQLFamily(client, server...)
}

// ownTmpdir keeps a server that starts from deleting the temporary tables of the others.
func (s *Server) ownTmpdir() string { return "--tmpdir=" + s.Dir }

func (s *Server) launchMySQLFamily(client string, server ...string) error {
	socket := "--socket=" + s.SocketHost()
	s.client = func(database string) []string {
		return []string{client, "--no-defaults", socket, "--user=root", "--default-character-set=utf8mb4", "--comments",
			"-NBr", database}
	}
	err := s.launch("mysql", append(slices.Concat(server, s.tlsOptions()), socket, s.ownTmpdir(),
		"--datadir="+filepath.Join(s.Dir, "data"), "--bind-address=127.0.0.1", "--port="+strconv.Itoa(s.Port),
		"--secure-file-priv=", "--innodb-flush-log-at-trx-commit=0", "--max-allowed-packet=256M")...)
	if err != nil {
		return err
	}
	_, err = runClient(s.client("mysql"), fmt.Sprintf(
		"CREATE USER %[1]s IDENTIFIED BY '%[2]s'; GRANT ALL ON *.* TO %[1]s WITH GRANT OPTION", s.Login.User,
		s.Login.Password))
	return err
}

func (s *Server) startSQLite() error {
	sqlite, err := find("sqlite3")
	s.client = func(file string) []string {
		return []string{sqlite, "-bail", "-init", os.DevNull, "-cmd", ".timeout 5000", "-separator", "\t", "-nullvalue",
			"NULL", file}
	}
	return err
}

// provisioned finds a folder that npm test filled, from anywhere in the checkout.
func provisioned(folder string) (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, folder)); err == nil {
			return filepath.Join(dir, folder), nil
		}
	}
	return "", fmt.Errorf("%s is %w (npm test installs it)", folder, ErrNotInstalled)
}
