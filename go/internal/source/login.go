package source

import (
	"cmp"
	"os/user"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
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
	l.SSHPassword, l.SSHPassphrase = cmp.Or(l.SSHPassword, earlier.SSHPassword), cmp.Or(l.SSHPassphrase, earlier.SSHPassphrase)
	return l
}

// Scrub removes the login from a message of a server or a driver. It is not for rows.
func (l Login) Scrub(message string) string {
	// Gateways take user@tenant or DOMAIN\user, and the server then reports the bare name.
	bare, _, _ := strings.Cut(l.User, "@")
	bare = bare[strings.LastIndexByte(bare, '\\')+1:]
	secrets := []string{l.Password, l.User, bare, l.SSHUser, l.SSHPassword, l.SSHPassphrase}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		message = hide(message, secret)
	}
	return message
}

// hide masks a short secret only as a whole word: masking "app" inside
// "app_users" would spoil the message and give the secret away.
func hide(message, secret string) string {
	const mask, distinctive = "***", 12
	if secret == "" {
		return message
	}
	if len(secret) >= distinctive {
		return strings.ReplaceAll(message, secret, mask)
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(message, secret)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		previous, _ := utf8.DecodeLastRuneInString(out.String())
		next, _ := utf8.DecodeRuneInString(after)
		if continuesWord(previous) || continuesWord(next) {
			out.WriteString(secret)
		} else {
			out.WriteString(mask)
		}
		message = after
	}
}

// continuesWord leaves out other scripts, whose messages put no space around a name.
func continuesWord(r rune) bool {
	return r < utf8.RuneSelf && (r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r))
}
