package source

import (
	"strings"

	"dsh-dbhub-live/internal/fault"
)

// engineNamed returns no engine for a name that it does not know.
func engineNamed(name string) (engine Engine, defaultPort int) {
	engine = EngineNamed(name)
	return engine, engine.Traits().DefaultPort
}

// listed reports whether word is one of the words of list.
func listed(list, word string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}

func errUnknownEngine() error {
	return invalid("the database type is missing or unknown. Use postgres, mysql, mariadb, sqlite or sqlserver.")
}

func invalid(message string) error {
	return fault.New(fault.InvalidInput, "%s", message)
}
