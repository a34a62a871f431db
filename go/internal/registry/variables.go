package registry

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/config"
	"dsh-dbhub-live/internal/door"
)

// expander fills in ${VAR}. Unlike os.Expand it leaves a bare $ alone, which passwords are full of.
type expander struct {
	ctx  context.Context
	host door.Host
	// missing reports the first variable that was not set.
	missing error
}

func (e *expander) expand(template config.Scalar) string {
	return replaceVariables(string(template), func(name, _, _ string) string { return e.value(name) })
}

var loginKeys = []string{"password=", "pwd=", "user=", "username=", "uid=", "user id="}

// expandURL fills in a connection string, but puts stand-ins for the variables of its login,
// whose values could otherwise change how it is read. It returns them as for strings.NewReplacer.
func (e *expander) expandURL(template config.Scalar) (url string, standIns []string) {
	url = replaceVariables(string(template), func(name, before, after string) string {
		_, authority, isURL := strings.Cut(before, "://")
		key := strings.ToLower(strings.TrimRight(before, ` '"{`))
		inLogin := isURL && !strings.ContainsAny(authority, "/?;") && strings.Contains(strings.Split(after, "?")[0], "@") ||
			slices.ContainsFunc(loginKeys, func(k string) bool { return strings.HasSuffix(key, k) })
		if !inLogin {
			return e.value(name)
		}
		standIn := fmt.Sprintf("variable%dstandin", len(standIns))
		standIns = append(standIns, standIn, "${"+name+"}")
		return standIn
	})
	return url, standIns
}

func (e *expander) value(name string) string {
	value := e.host.Variable(e.ctx, name)
	if value == "" {
		e.missing = cmp.Or(e.missing, door.ErrVariableMissing(name))
	}
	return value
}

// replaceVariables gives replace each variable's name, and the template on either side of it.
func replaceVariables(template string, replace func(name, before, after string) string) string {
	var text strings.Builder
	for rest := template; ; {
		plain, variable, _ := strings.Cut(rest, "${")
		name, after, isClosed := strings.Cut(variable, "}")
		if !isClosed {
			return text.String() + rest
		}
		text.WriteString(plain + replace(name, template[:len(template)-len(rest)]+plain, after))
		rest = after
	}
}
