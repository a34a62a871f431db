package legacy

import (
	"encoding/json"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

const (
	refPrefix = "DSH_DBHUB_"
	// passwordPlaceholder stands in a Key=value; string where its password was.
	passwordPlaceholder = "${DSH_DBHUB_DSN}"
)

// Refs are the names under which 6.x put a row's secrets in DSH's credential service. Copies of a row share them.
type Refs struct {
	Password      string `json:"password,omitzero"`
	SSHPassword   string `json:"sshPassword,omitzero"`
	SSHPassphrase string `json:"sshPassphrase,omitzero"`
	// PasswordIsProperty says that the password was cut out of a Key=value; string, quotes and all.
	// Otherwise it was cut out of a URL.
	PasswordIsProperty bool `json:"passwordIsProperty,omitzero"`
}

// Names lists the references that are set.
func (r Refs) Names() []string {
	names := []string{r.Password, r.SSHPassword, r.SSHPassphrase}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Note is what is sealed with a login until the references are resolved. It is nil if there are none.
func (r Refs) Note() (note json.RawMessage) {
	if r != (Refs{}) {
		note, _ = json.Marshal(r)
	}
	return note
}

// Resolve fills the login from the references' values, which lookup gives. A missing value is an error.
func (r Refs) Resolve(login source.Login, lookup func(name string) (string, error)) (source.Login, error) {
	for into, name := range map[*string]string{
		&login.Password: r.Password, &login.SSHPassword: r.SSHPassword, &login.SSHPassphrase: r.SSHPassphrase,
	} {
		if name == "" {
			continue
		}
		value, err := lookup(name)
		if err != nil {
			return source.Login{}, err
		}
		if value == "" {
			return source.Login{}, fault.New(fault.SecretMissing, "DSH's credential %s is missing.", name)
		}
		*into = value
	}
	// The database password was stored as it stood in the DSN.
	switch {
	case r.PasswordIsProperty:
		login.Password = unquote(login.Password)
	case r.Password != "":
		login.Password = decode(login.Password)
	}
	return login, nil
}

// check keeps an edited file from having another plugin's credential sent to a database, or removed with ours.
func (r Refs) check() error {
	if slices.ContainsFunc(r.Names(), func(name string) bool { return !strings.HasPrefix(name, refPrefix) }) {
		return unreadable("it refers to a credential that this plugin did not store.")
	}
	return nil
}

func unquote(property string) string {
	for _, marks := range []string{`""`, `''`, `{}`} {
		if last := len(property) - 1; last > 0 && property[0] == marks[0] && property[last] == marks[1] {
			return strings.ReplaceAll(property[1:last], marks[1:]+marks[1:], marks[1:])
		}
	}
	return property
}
