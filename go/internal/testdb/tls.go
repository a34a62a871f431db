package testdb

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"dsh-dbhub-live/internal/source"
)

// TLSServers offer TLS with their Certificates, and take plain text too.
var TLSServers = []source.Engine{PostgresTLS, MariaDBTLS, MySQLTLS}

// Further accounts of the TLSServers, with the password of the privileged one.
const (
	NeedsTLS         = "needs_tls"
	NeedsCertificate = "needs_certificate"
	// NeedsPlainText exists only on PostgreSQL.
	NeedsPlainText = "needs_plain_text"
)

const (
	postgresRules = `local all all trust
hostssl all needs_tls all scram-sha-256
hostssl all needs_certificate all scram-sha-256 clientcert=verify-full
hostnossl all needs_plain_text all scram-sha-256
host all %s all scram-sha-256
`
	postgresAccounts = `CREATE USER needs_tls PASSWORD '%[1]s'; CREATE USER needs_certificate PASSWORD '%[1]s';
CREATE USER needs_plain_text PASSWORD '%[1]s'`
	mysqlAccounts = `CREATE USER needs_tls IDENTIFIED BY '%[1]s' REQUIRE SSL;
CREATE USER needs_certificate IDENTIFIED BY '%[1]s' REQUIRE X509;
GRANT SELECT ON *.* TO needs_tls, needs_certificate`
)

func (s *Server) withTLS(start func() error) func() error {
	return func() (err error) {
		if s.Certificates, err = NewCertificates(s.Dir); err != nil {
			return err
		}
		database, accounts := "mysql", mysqlAccounts
		if s.Engine == source.Postgres {
			database, accounts = "postgres", postgresAccounts
			err = os.WriteFile(s.rulesFile(), fmt.Appendf(nil, postgresRules, s.Login.User), 0o644)
		}
		if runsAsNobody(string(s.Engine)) {
			for _, file := range []string{s.Certificates.CA, s.Certificates.ServerCert, s.Certificates.ServerKey} {
				err = errors.Join(err, os.Chown(file, nobody, nobody))
			}
		}
		if err != nil {
			return err
		}
		if err := start(); err != nil {
			return err
		}
		_, err = runClient(s.client(database), fmt.Sprintf(accounts, s.Login.Password))
		return err
	}
}

func (s *Server) rulesFile() string { return filepath.Join(s.Dir, "pg_hba.conf") }

// tlsOptions go on the server's command line.
func (s *Server) tlsOptions() []string {
	files := s.Certificates
	switch {
	case files == nil:
		return nil
	case s.Engine == source.Postgres:
		return []string{
			"--ssl=on", "--hba-file=" + s.rulesFile(),
			"--ssl-ca-file=" + files.CA, "--ssl-cert-file=" + files.ServerCert, "--ssl-key-file=" + files.ServerKey,
		}
	}
	return []string{"--ssl-ca=" + files.CA, "--ssl-cert=" + files.ServerCert, "--ssl-key=" + files.ServerKey}
}
