package source

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// TLSMode has libpq's meanings on every engine.
type TLSMode string

// The TLS modes. Prefer is the default.
const (
	TLSPrefer     TLSMode = ""
	TLSDisable    TLSMode = "disable"
	TLSRequire    TLSMode = "require"
	TLSVerifyCA   TLSMode = "verify-ca"
	TLSVerifyFull TLSMode = "verify-full"
)

// TLS is how a connection is encrypted. The files are absolute paths.
type TLS struct {
	Mode   TLSMode `json:"mode,omitempty"`
	CAFile string  `json:"caFile,omitempty"`
	// CertFile and KeyFile are the client's certificate.
	CertFile string `json:"certFile,omitempty"`
	KeyFile  string `json:"keyFile,omitempty"`
}

// TLSConfig returns the client settings for the target, or nil when TLS is off, as it is on a Unix socket.
func (t Target) TLSConfig() (config *tls.Config, err error) {
	if t.TLS.Mode == TLSDisable || t.IsSocket() {
		return nil, nil
	}
	config = &tls.Config{ServerName: t.Host, InsecureSkipVerify: t.TLS.Mode != TLSVerifyFull}
	if config.Certificates, err = t.TLS.clientCertificates(); err != nil {
		return nil, err
	}
	if t.TLS.Mode == TLSPrefer {
		allowLegacy(config)
		return config, nil
	}
	if t.TLS.CAFile != "" {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(readPEM(t.TLS.CAFile)) {
			return nil, invalid("the CA file %s is missing or holds no PEM certificate. "+
				"Restore it or add the connection again.", t.TLS.CAFile)
		}
	}
	// As in libpq, naming a CA asks for the chain to be checked.
	if t.TLS.Mode == TLSVerifyCA || t.TLS.Mode == TLSRequire && t.TLS.CAFile != "" {
		config.VerifyConnection = func(state tls.ConnectionState) error { return verifyChain(state, config.RootCAs) }
	}
	return config, nil
}

// allowLegacy admits all that stock MySQL 5.7 and SQL Server up to 2014 may have.
// It is only for prefer, whose alternative is plain text.
func allowLegacy(config *tls.Config) {
	config.MinVersion = tls.VersionTLS10
	// Go ignores the order, and offers the strongest first.
	for _, suite := range append(tls.CipherSuites(), tls.InsecureCipherSuites()...) {
		if !strings.Contains(suite.Name, "RC4") {
			config.CipherSuites = append(config.CipherSuites, suite.ID)
		}
	}
}

func (t TLS) clientCertificates() ([]tls.Certificate, error) {
	if t.CertFile == "" && t.KeyFile == "" {
		return nil, nil
	}
	// One file may hold both.
	certFile, keyFile := cmp.Or(t.CertFile, t.KeyFile), cmp.Or(t.KeyFile, t.CertFile)
	pair, err := tls.X509KeyPair(readPEM(certFile), readPEM(keyFile))
	if err != nil {
		return nil, invalid("the client certificate %s and its key %s cannot be used. "+
			"Both must exist, be PEM and belong together, and the key must have no passphrase.", certFile, keyFile)
	}
	return []tls.Certificate{pair}, nil
}

// readPEM returns nothing for a file that cannot be read. It undoes what Windows
// does to text: UTF-16, and a byte order mark, of which a joined bundle has several.
func readPEM(path string) []byte {
	saved, _ := os.ReadFile(path)
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	return bytes.ReplaceAll(text, []byte("\uFEFF"), nil)
}

func verifyChain(state tls.ConnectionState, roots *x509.CertPool) error {
	if len(state.PeerCertificates) == 0 {
		return errors.New("tls: the server sent no certificate")
	}
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range state.PeerCertificates[1:] {
		options.Intermediates.AddCert(certificate)
	}
	_, err := state.PeerCertificates[0].Verify(options)
	return err
}
