package source

import (
	"cmp"
	"os/user"
	"strings"
	"unicode"
)

// Login is the secret half of a connection. The account's name counts as a secret too.
type Login struct {
	User     string
	Password string
	// PasswordEnv names a variable, and PasswordRef a DSH credential, that holds the password instead.
	PasswordEnv, PasswordRef string

	SSHUser, SSHPassword, SSHPassphrase string
	// SSHJump is a stored route's ProxyJump with its accounts, which the store keeps out of sight.
	SSHJump string
}

// IsShapedLikeVariable reports whether a name has only capitals, digits and underscores. Any other may be a password
// that was put in the wrong place, and is not repeated.
func IsShapedLikeVariable(name string) bool {
	isForeign := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.ToUpper(name) == name && !strings.ContainsFunc(name, isForeign)
}

// LocalUser is the account that ssh and libpq use when none is given, without a Windows domain.
func LocalUser() string {
	current, err := user.Current()
	if err != nil {
		return ""
	}
	return current.Username[strings.LastIndexByte(current.Username, '\\')+1:]
}

// Or fills what is blank from an earlier login to the same destination. A secret is kept only for the same account.
func (l Login) Or(earlier Login) Login {
	l.SSHJump = earlier.SSHJump
	l.User, l.SSHUser = cmp.Or(l.User, earlier.User), cmp.Or(l.SSHUser, earlier.SSHUser)
	if l.User != earlier.User || l.SSHUser != earlier.SSHUser {
		return l
	}
	if l.Password+l.PasswordEnv+l.PasswordRef == "" {
		l.Password, l.PasswordEnv, l.PasswordRef = earlier.Password, earlier.PasswordEnv, earlier.PasswordRef
	}
	l.SSHPassword = cmp.Or(l.SSHPassword, earlier.SSHPassword)
	l.SSHPassphrase = cmp.Or(l.SSHPassphrase, earlier.SSHPassphrase)
	return l
}
