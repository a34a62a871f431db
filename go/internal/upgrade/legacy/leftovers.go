package legacy

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
)

// Leftovers lists the paths of the old files that still hold plaintext secrets.
// What cannot be read is taken to hold some.
func Leftovers(dir string) (paths []string) {
	credentials, toml := filepath.Join(dir, credentialsFile), filepath.Join(dir, tomlFile)
	var content any
	err := readJSON(credentials, &content)
	if !errors.Is(err, fs.ErrNotExist) && (err != nil || holdsSecret("", content)) {
		paths = append(paths, credentials)
	}
	if exists(toml) {
		paths = append(paths, toml)
	}
	return paths
}

// holdsSecret looks at every depth, so that rows which Read rejects count too.
func holdsSecret(key string, value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if holdsSecret(key, inner) {
				return true
			}
		}
	case string:
		if key == "dsn" && strings.TrimSpace(value) != "" {
			return dsnHoldsSecret(value)
		}
		return value != "" && (key == "password" || key == "passphrase")
	}
	return false
}

func dsnHoldsSecret(dsn string) bool {
	// DBHub ignored a password among a URL's options, but it is in the file all the same.
	dsn = strings.ReplaceAll(dsn, passwordPlaceholder, "")
	_, option, _ := strings.Cut(strings.ToLower(dsn), "password=")
	_, login, err := readDSN(dsn, "", "")
	return err != nil || login.Password != "" || option != "" && option[0] != ';' && option[0] != '&'
}
