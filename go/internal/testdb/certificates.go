package testdb

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

// CertifiedName is the name in a server's certificate, beside 127.0.0.1. No resolver knows it.
const CertifiedName = "db.invalid"

// Certificates are the paths of PEM files.
type Certificates struct {
	// CA signed ServerCert and ClientCert, and OtherCA signed StrangerCert.
	CA, OtherCA              string
	ServerCert, ServerKey    string
	ClientCert, StrangerCert string
	// ClientKey belongs to both ClientCert and StrangerCert.
	ClientKey string
}

// NewCertificates writes a fresh set into a folder.
func NewCertificates(dir string) (*Certificates, error) {
	var keys [4]*rsa.PrivateKey
	for i := range keys {
		var err error
		if keys[i], err = rsa.GenerateKey(rand.Reader, 2048); err != nil {
			return nil, err
		}
	}
	caKey, otherKey, serverKey, clientKey := keys[0], keys[1], keys[2], keys[3]
	ca, other, server, client := authority("Test CA"), authority("Other CA"), subject("server"), subject(NeedsCertificate)
	server.DNSNames, server.IPAddresses = []string{CertifiedName}, []net.IP{net.IPv4(127, 0, 0, 1)}

	var failures error
	write := func(name, kind string, content []byte) string {
		path := filepath.Join(dir, name+".pem")
		failures = errors.Join(failures,
			os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}), 0o600))
		return path
	}
	sign := func(name string, template *x509.Certificate, key *rsa.PrivateKey, signer *x509.Certificate,
		signerKey *rsa.PrivateKey) string {
		signed, err := x509.CreateCertificate(rand.Reader, template, signer, key.Public(), signerKey)
		failures = errors.Join(failures, err)
		return write(name, "CERTIFICATE", signed)
	}
	certificates := &Certificates{
		CA:           sign("ca", ca, caKey, ca, caKey),
		OtherCA:      sign("other-ca", other, otherKey, other, otherKey),
		ServerCert:   sign("server", server, serverKey, ca, caKey),
		ClientCert:   sign("client", client, clientKey, ca, caKey),
		StrangerCert: sign("stranger", client, clientKey, other, otherKey),
		ServerKey:    write("server-key", "RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(serverKey)),
		ClientKey:    write("client-key", "RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(clientKey)),
	}
	return certificates, failures
}

func subject(name string) *x509.Certificate {
	return &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-time.Hour),
		NotAfter: time.Now().Add(24 * time.Hour)}
}

func authority(name string) *x509.Certificate {
	template := subject(name)
	template.IsCA, template.BasicConstraintsValid, template.KeyUsage = true, true, x509.KeyUsageCertSign
	return template
}
