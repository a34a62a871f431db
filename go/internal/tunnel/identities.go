package tunnel

import (
	"crypto/rand"
	"errors"
	"io"
	"slices"

	"golang.org/x/crypto/ssh"

	"dsh-dbhub-live/internal/phrase"
)

// identity is a key or certificate to offer. Its private half is needed only if the
// server accepts the public one, so nobody is asked to unlock a key that is of no use.
type identity struct {
	name phrase.Phrase
	// public is nil for a file that must be unlocked to learn it.
	public ssh.PublicKey
	file   *keyFile
	sign   func(data []byte, algorithm string) (*ssh.Signature, error)
}

func (i identity) PublicKey() ssh.PublicKey { return i.public }

func (i identity) Sign(_ io.Reader, data []byte) (*ssh.Signature, error) { return i.sign(data, "") }

func (i identity) SignWithAlgorithm(_ io.Reader, data []byte, algorithm string) (*ssh.Signature, error) {
	return i.sign(data, algorithm)
}

func signWith(signer ssh.Signer, data []byte, algorithm string) (*ssh.Signature, error) {
	if chooser, ok := signer.(ssh.AlgorithmSigner); ok {
		return chooser.SignWithAlgorithm(rand.Reader, data, algorithm)
	}
	return signer.Sign(rand.Reader, data)
}

// nextKey supplies the next identity, or is nil when none is left. Offering one
// at a time shows which worked, and lets a server require two.
func (a *authenticator) nextKey() func() ([]ssh.Signer, error) {
	if !a.searched {
		a.searched = true
		if a.identities = a.findIdentities(); len(a.identities) == 0 {
			a.note("No usable key was found.")
		}
	}
	if len(a.identities) == 0 {
		return nil
	}
	next := a.identities[0]
	a.identities = a.identities[1:]
	return func() ([]ssh.Signer, error) {
		if next.public == nil {
			if err := a.unlock(next.file); err != nil {
				return nil, err
			}
			next.public = next.file.public
		}
		a.note("Tried %s.", next.name)
		return []ssh.Signer{next}, nil
	}
}

// findIdentities puts the likeliest keys first, since a server allows only a few attempts.
func (a *authenticator) findIdentities() []identity {
	held := a.agentIdentities()
	var first, last []identity
	paths := a.hop.paths("identityfile", "~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa",
		"~/.ssh/id_ed25519_sk", "~/.ssh/id_ecdsa_sk")
	if a.hop.keyPath != "" {
		paths = slices.Insert(paths, 0, a.hop.keyPath)
	}
	for _, path := range paths {
		file := a.keys.file(path)
		chosen := path == a.hop.keyPath
		named := chosen || a.hop.get("identityfile") != ""
		inAgent := slices.IndexFunc(held, func(i identity) bool { return sameKey(bareKey(i.public), file.public) })
		switch {
		case inAgent >= 0:
			key := identity{name: phrase.Plain(a.hop.show(path)), public: file.public, sign: held[inAgent].sign}
			first = append(first, a.withCertificates(key, path, held)...)
		case !file.problem.IsZero():
			if named || !file.isMissing {
				a.noteProblem(file)
			}
		case chosen || named && file.signer != nil:
			first = append(first, a.withCertificates(a.fileIdentity(file), path, nil)...)
		default:
			last = append(last, a.withCertificates(a.fileIdentity(file), path, nil)...)
		}
	}
	if a.hop.is("identitiesonly", "yes", "true") {
		held = nil
	}
	var distinct []identity
	for _, candidate := range slices.Concat(first, held, last) {
		if !slices.ContainsFunc(distinct, candidate.repeats) {
			distinct = append(distinct, candidate)
		}
	}
	return distinct
}

func (i identity) repeats(other identity) bool {
	return sameKey(i.public, other.public) || i.public == nil && i.file == other.file
}

// withCertificates lists the certificates for a key, on disk or in the agent, and then the key itself.
func (a *authenticator) withCertificates(key identity, path string, held []identity) (identities []identity) {
	certifies := func(public ssh.PublicKey) bool {
		cert, isCert := public.(*ssh.Certificate)
		return isCert && sameKey(cert.Key, key.public)
	}
	for _, certPath := range append(a.hop.paths("certificatefile"), path+"-cert.pub") {
		if cert := readPublicKey(certPath); certifies(cert) {
			name := phrase.Plain(a.hop.show(certPath))
			identities = append(identities, identity{name: name, public: cert, sign: key.sign})
		}
	}
	for _, candidate := range held {
		if certifies(candidate.public) {
			identities = append(identities, candidate)
		}
	}
	return append(identities, key)
}

func (a *authenticator) fileIdentity(file *keyFile) identity {
	sign := func(data []byte, algorithm string) (*ssh.Signature, error) {
		if err := a.unlock(file); err != nil {
			return nil, err
		}
		a.last.passphrase = file.passphrase
		return signWith(file.signer, data, algorithm)
	}
	return identity{name: phrase.Plain(a.hop.show(file.path)), public: file.public, file: file, sign: sign}
}

// errUnusableKey ends one attempt. The reason is among the findings.
var errUnusableKey = errors.New("unusable key")

// unlock tries the stored passphrase and then the user's. An empty answer passes over the key, as with ssh.
func (a *authenticator) unlock(file *keyFile) error {
	// Deriving the key from a passphrase is slow on purpose.
	defer a.pause()()
	if !file.problem.IsZero() {
		return errUnusableKey
	}
	if file.signer != nil || file.unlock(a.keys.passphrase) {
		return nil
	}
	for try := range maxTries {
		isRetry := try > 0 || a.hop.isBastion && a.keys.passphrase != ""
		passphrase, err := a.ask(Passphrase, a.hop.show(file.path), isRetry)
		if err != nil || passphrase == "" {
			break
		}
		a.clock.Stop()
		if file.unlock(passphrase) {
			return nil
		}
	}
	file.problem = phrase.New("its passphrase is missing or wrong")
	a.noteProblem(file)
	return errUnusableKey
}

func (a *authenticator) noteProblem(file *keyFile) {
	a.note("The key %s cannot be used: %s.", a.hop.show(file.path), file.problem)
}
