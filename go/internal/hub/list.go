package hub

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

// Connections returns every connection by workspace, the caller's first.
func (h *Hub) Connections(caller Caller) ([]source.Connection, error) {
	entries, err := h.store.Load()
	connections := make([]source.Connection, len(entries))
	for i, entry := range entries {
		connections[i] = entry.Connection
	}
	order := func(c source.Connection) string {
		if c.Workspace == caller.Workspace {
			return ""
		}
		return c.Workspace
	}
	slices.SortFunc(connections, func(a, b source.Connection) int {
		return cmp.Or(strings.Compare(order(a), order(b)), strings.Compare(a.Env, b.Env))
	})
	return connections, err
}

// List describes the connections to the model.
func (h *Hub) List(caller Caller) (string, error) {
	connections, err := h.Connections(caller)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "This workspace, %s:", statement.Visible(caller.Workspace))
	if len(connections) == 0 || connections[0].Workspace != caller.Workspace {
		fmt.Fprintf(&text, "\nNo connection. Add one with dbhub_configure, or the user runs: %s", addCommand(caller.Workspace, source.DefaultEnv))
	}
	workspace := caller.Workspace
	for i, c := range connections {
		line := fmt.Sprintf("\n%s env=%q access=%s", heading(c), c.Env, c.Access)
		if c.Workspace != workspace {
			workspace = c.Workspace
			line = fmt.Sprintf("\nAnother workspace, not usable from here, %s:%s", statement.Visible(workspace), line)
		}
		const roomForLastLine = 100
		if text.Len()+len(line) > render.MaxBytes-roomForLastLine {
			fmt.Fprintf(&text, "\n(truncated: %d more; the user sees all with dbhub-live list)", len(connections)-i)
			break
		}
		text.WriteString(line)
	}
	return text.String(), nil
}
