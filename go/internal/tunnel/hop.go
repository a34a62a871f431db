package tunnel

import (
	"cmp"
	"net"
	"os"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/source"
)

// hop is one SSH server on the route.
type hop struct {
	// alias is the name that was given, and host what the ssh config makes of it.
	alias, host, port, user string
	settings

	// These come from the stored connection, and only for a hop that it names.
	auth, keyPath, password string
	// isBastion marks the last hop, which the stored connection describes.
	isBastion bool
}

func (h *hop) address() string { return net.JoinHostPort(h.host, h.port) }

// paths returns the files that a keyword names, or else the defaults.
func (h *hop) paths(keyword string, defaults ...string) (paths []string) {
	names := h.settings[keyword]
	if names == nil {
		names = defaults
	}
	for _, name := range names {
		if name != "none" {
			paths = append(paths, expandHome(h.expand(name)))
		}
	}
	return paths
}

// expand fills in the ssh config's tokens and ${VARIABLES}.
func (h *hop) expand(text string) string {
	if strings.Contains(text, "${") {
		text = os.ExpandEnv(text)
	}
	if !strings.Contains(text, "%") {
		return text
	}
	home, _ := os.UserHomeDir()
	machine, _ := os.Hostname()
	shortMachine, _, _ := strings.Cut(machine, ".")
	return strings.NewReplacer(
		"%%", "%", "%h", h.host, "%n", h.alias, "%p", h.port, "%r", h.user, "%k", cmp.Or(h.get("hostkeyalias"), h.alias),
		"%d", home, "%u", source.LocalUser(), "%i", strconv.Itoa(os.Getuid()), "%l", machine, "%L", shortMachine,
	).Replace(text)
}
