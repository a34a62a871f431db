package source

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"os"

	"dsh-dbhub-live/internal/fault"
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

// TLSConfig returns the client settings for the target, or nil when TLS is off.
func (t Target) TLSConfig() (*tls.Config, error) {
	if t.TLS.Mode == TLSDisable {
		return nil, nil
	}
	config := &tls.Config{ServerName: t.Host, InsecureSkipVerify: t.TLS.Mode != TLSVerifyFull}
	if t.TLS.CAFile != "" {
		pem, err := os.ReadFile(t.TLS.CAFile)
		config.RootCAs = x509.NewCertPool()
		if err != nil || !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fault.New(fault.InvalidInput, "the CA file %s is missing or holds no PEM certificate. Restore it or add the connection again.", t.TLS.CAFile)
		}
	}
	// As in libpq, naming a CA asks for the chain to be checked.
	if t.TLS.Mode == TLSVerifyCA || t.TLS.Mode == TLSRequire && t.TLS.CAFile != "" {
		config.VerifyConnection = func(state tls.ConnectionState) error { return verifyChain(state, config.RootCAs) }
	}
	return config, nil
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
