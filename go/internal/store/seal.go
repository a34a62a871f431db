package store

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store/legacy"
)

const keyBytes = 32

// Secrets are what an entry keeps sealed.
type Secrets struct {
	source.Login
	Refs legacy.Refs
}

// sealed is their stored form. As []byte, a password that is not UTF-8 survives JSON.
type sealed struct {
	User          []byte      `json:"user"`
	Password      []byte      `json:"password"`
	PasswordEnv   string      `json:"passwordEnv,omitempty"`
	PasswordRef   string      `json:"passwordRef,omitempty"`
	SSHUser       []byte      `json:"sshUser,omitempty"`
	SSHPassword   []byte      `json:"sshPassword,omitempty"`
	SSHPassphrase []byte      `json:"sshPassphrase,omitempty"`
	SSHJump       string      `json:"sshJump,omitempty"`
	Refs          legacy.Refs `json:"refs,omitzero"`
}

// Seal encrypts secrets into an entry, so that they open only for its destination. The
// account is sealed with the password, so neither can be swapped under the other.
func (s Store) Seal(ctx context.Context, entry *Entry, secrets Secrets) error {
	entry.Sealed, entry.Pending = nil, secrets.Refs != legacy.Refs{}
	if jump := entry.SSH.ProxyJump; jump != source.WithoutAccounts(jump) {
		entry.SSH.ProxyJump, secrets.SSHJump = source.WithoutAccounts(jump), jump
	}
	if secrets == (Secrets{}) {
		return nil
	}
	if err := s.locked(ctx, keyFile, s.ensureKey); err != nil {
		return err
	}
	aead, err := s.cipher()
	if err != nil {
		return err
	}
	plain, err := json.Marshal(sealed{
		User: []byte(secrets.User), Password: []byte(secrets.Password), PasswordEnv: secrets.PasswordEnv, PasswordRef: secrets.PasswordRef,
		SSHUser: []byte(secrets.SSHUser), SSHPassword: []byte(secrets.SSHPassword), SSHPassphrase: []byte(secrets.SSHPassphrase),
		SSHJump: secrets.SSHJump, Refs: secrets.Refs,
	})
	entry.Sealed = aead.Seal(nil, nil, plain, []byte(entry.Destination()))
	return err
}

// Unseal opens an entry's secrets.
func (s Store) Unseal(entry Entry) (Secrets, error) {
	if len(entry.Sealed) == 0 {
		return Secrets{}, nil
	}
	aead, err := s.cipher()
	if err != nil {
		return Secrets{}, err
	}
	var opened sealed
	plain, err := aead.Open(nil, nil, entry.Sealed, []byte(entry.Destination()))
	if err != nil || json.Unmarshal(plain, &opened) != nil {
		return Secrets{}, fault.New(fault.StoreError, "the login of %s was sealed for another destination or under another key. The user must add the connection again.", entry.Handle)
	}
	return Secrets{Refs: opened.Refs, Login: source.Login{
		User: string(opened.User), Password: string(opened.Password), PasswordEnv: opened.PasswordEnv, PasswordRef: opened.PasswordRef,
		SSHUser: string(opened.SSHUser), SSHPassword: string(opened.SSHPassword), SSHPassphrase: string(opened.SSHPassphrase),
		SSHJump: opened.SSHJump,
	}}, nil
}

func (s Store) ensureKey() error {
	if _, err := os.Stat(s.path(keyFile)); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	key := make([]byte, keyBytes)
	rand.Read(key)
	return s.replace(keyFile, key)
}

func (s Store) cipher() (cipher.AEAD, error) {
	key, err := s.current(keyFile)
	if err == nil && len(key) != keyBytes {
		err = fmt.Errorf("%s is damaged", s.path(keyFile))
	}
	if err != nil {
		return nil, fault.New(fault.StoreError, "the key that seals passwords cannot be read: %v. Restore it from a backup, or move it away and add the connections again.", err)
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
