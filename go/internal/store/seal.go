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
)

const keyBytes = 32

// Seal encrypts a login so that it opens only for this destination. The account
// is sealed with the password, so neither can be swapped under the other.
func (s Store) Seal(ctx context.Context, target source.Target, login source.Login) ([]byte, error) {
	if login == (source.Login{}) {
		return nil, nil
	}
	if err := s.locked(ctx, s.ensureKey); err != nil {
		return nil, err
	}
	aead, err := s.cipher()
	if err != nil {
		return nil, err
	}
	// As []byte, a password that is not UTF-8 survives JSON.
	plain, err := json.Marshal(sealedLogin{User: []byte(login.User), Password: []byte(login.Password)})
	if err != nil {
		return nil, err
	}
	return aead.Seal(nil, nil, plain, destination(target)), nil
}

// Login opens an entry's login.
func (s Store) Login(entry Entry) (source.Login, error) {
	if len(entry.Sealed) == 0 {
		return source.Login{}, nil
	}
	aead, err := s.cipher()
	if err != nil {
		return source.Login{}, err
	}
	var login sealedLogin
	plain, err := aead.Open(nil, nil, entry.Sealed, destination(entry.Target))
	if err != nil || json.Unmarshal(plain, &login) != nil {
		return source.Login{}, fault.New(fault.StoreError, "the login of %s was sealed for another destination or under another key. The user must add the connection again.", entry.Handle)
	}
	return source.Login{User: string(login.User), Password: string(login.Password)}, nil
}

type sealedLogin struct {
	User     []byte `json:"user"`
	Password []byte `json:"password"`
}

func destination(target source.Target) []byte {
	return fmt.Appendf(nil, "%s\x00%s\x00%d", target.Engine, target.Host, target.Port)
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
	key, err := os.ReadFile(s.path(keyFile))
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
