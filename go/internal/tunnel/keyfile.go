package tunnel

import (
	"encoding/pem"
	"errors"
	"io/fs"
	"strings"

	"github.com/youmark/pkcs8"
	"golang.org/x/crypto/ssh"

	"dsh-dbhub-live/internal/phrase"
)

const encryptedPKCS8 = "ENCRYPTED PRIVATE KEY"

// keyring holds the key files that a route has read, so that a key used at several hops is unlocked once.
type keyring struct {
	// passphrase is the stored one. It never leaves this machine, so any key may try it.
	passphrase string
	files      map[string]*keyFile
}

// keyFile is a private key on disk.
type keyFile struct {
	path string
	pem  []byte
	// public is nil while it is locked away with the private half.
	public ssh.PublicKey
	// signer is nil while the key is locked, and if there is a problem.
	signer     ssh.Signer
	passphrase string
	// problem is why the file cannot sign. An agent that holds the key still can.
	problem   phrase.Phrase
	isMissing bool
}

func (k *keyring) file(path string) *keyFile {
	if k.files[path] == nil {
		k.files[path] = readKeyFile(path)
	}
	return k.files[path]
}

func readKeyFile(path string) *keyFile {
	text, err := readText(path)
	file := &keyFile{path: path, isMissing: errors.Is(err, fs.ErrNotExist)}
	if err == nil {
		file.parse(text)
	} else {
		file.problem = phrase.Plain(err.Error())
	}
	if file.public == nil {
		file.public = readPublicKey(path + ".pub")
	}
	return file
}

func (f *keyFile) parse(text string) {
	// A key that was pasted from a page or a YAML file is often indented.
	for line := range strings.Lines(text) {
		f.pem = append(f.pem, strings.TrimSpace(line)+"\n"...)
	}
	block, _ := pem.Decode(f.pem)
	signer, err := ssh.ParsePrivateKey(f.pem)
	locked, isLocked := errors.AsType[*ssh.PassphraseMissingError](err)
	switch {
	case err == nil:
		f.signer, f.public = signer, signer.PublicKey()
	case isLocked:
		f.public = locked.PublicKey
	case block != nil && block.Type == encryptedPKCS8:
	case strings.Contains(text, "PRIVATE KEY"):
		f.problem = phrase.New("it is damaged, or of a type that works only through an agent")
	case strings.HasPrefix(text, "PuTTY-User-Key-File"):
		f.problem = phrase.New("it is in PuTTY's format; export it from PuTTYgen as an OpenSSH key")
	default:
		f.public, f.problem = parsePublicKey(text), phrase.New("it holds no private key")
	}
}

// unlock reports whether the passphrase opens the key.
func (f *keyFile) unlock(passphrase string) bool {
	if passphrase == "" {
		return false
	}
	var key any
	var err error
	if block, _ := pem.Decode(f.pem); block.Type == encryptedPKCS8 {
		key, err = pkcs8.ParsePKCS8PrivateKey(block.Bytes, []byte(passphrase))
	} else {
		key, err = ssh.ParseRawPrivateKeyWithPassphrase(f.pem, []byte(passphrase))
	}
	if err != nil {
		return false
	}
	signer, err := ssh.NewSignerFromKey(key)
	if err != nil {
		return false
	}
	f.signer, f.public, f.passphrase = signer, signer.PublicKey(), passphrase
	return true
}

// readPublicKey returns nil if the file is missing or holds no public key.
func readPublicKey(path string) ssh.PublicKey {
	text, _ := readText(path)
	return parsePublicKey(text)
}
