package hub

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/store"
)

const (
	maxNameBytes   = 200
	maxSuggestions = 5
)

// find returns the index of the connection with this handle, or with this environment name in the caller's workspace.
func find(entries []store.Entry, caller Caller, name string) (int, error) {
	name = statement.Shorten(strings.TrimSpace(name), maxNameBytes)
	if name == "" {
		return 0, fault.New(fault.InvalidInput, "no source is named. Give a handle or an environment name; dbhub_list_sources shows them.")
	}
	env, _ := source.EnvName(name)
	for _, matches := range []func(store.Entry) bool{
		func(e store.Entry) bool { return strings.EqualFold(e.Handle, name) },
		func(e store.Entry) bool { return e.Workspace == caller.Workspace && e.Env == env },
		func(e store.Entry) bool { return e.Workspace == caller.Workspace && strings.EqualFold(e.Env, env) },
	} {
		// "Prod" is no answer to "prod" if "PROD" exists too.
		if i := slices.IndexFunc(entries, matches); i >= 0 && !slices.ContainsFunc(entries[i+1:], matches) {
			return i, nil
		}
	}
	return 0, unknownSource(entries, caller, name)
}

// lookup finds a connection in any workspace.
func (h *Hub) lookup(caller Caller, name string) (store.Entry, error) {
	entries, err := h.store.Load()
	if err != nil {
		return store.Entry{}, err
	}
	i, err := find(entries, caller, name)
	if err != nil {
		return store.Entry{}, err
	}
	return entries[i], nil
}

// usable finds a connection that the caller may query.
func (h *Hub) usable(caller Caller, name string) (store.Entry, error) {
	entry, err := h.lookup(caller, name)
	if err == nil && entry.Workspace != caller.Workspace {
		return entry, fault.New(fault.OtherWorkspace, "%s belongs to the workspace %s. Use it from there, or add the connection to this workspace.",
			entry.Handle, statement.Visible(entry.Workspace))
	}
	return entry, err
}

func unknownSource(entries []store.Entry, caller Caller, name string) error {
	type suggestion struct {
		label    string
		distance int
	}
	var near []suggestion
	wanted := strings.ToLower(name)
	for _, e := range entries {
		distance := min(nameDistance(wanted, e.Handle), nameDistance(wanted, strings.ToLower(e.Env)))
		switch {
		case e.Workspace == caller.Workspace:
			near = append(near, suggestion{e.Handle + " (" + e.Env + ")", distance})
		case distance <= 2:
			near = append(near, suggestion{e.Handle + " (another workspace)", distance + 1})
		}
	}
	if len(near) == 0 {
		return fault.New(fault.UnknownSource, "there is no source %q, and this workspace has no connection. Add one with dbhub_configure, or the user runs: %s",
			name, addCommand(caller.Workspace, source.DefaultEnv))
	}
	slices.SortStableFunc(near, func(a, b suggestion) int { return cmp.Compare(a.distance, b.distance) })
	var labels []string
	for _, s := range near[:min(len(near), maxSuggestions)] {
		labels = append(labels, s.label)
	}
	return fault.New(fault.UnknownSource, "there is no source %q. Nearest: %s. dbhub_list_sources shows them all.", name, strings.Join(labels, ", "))
}

// nameDistance counts a name that contains the other as one slip away.
func nameDistance(a, b string) int {
	if a != b && (strings.Contains(a, b) || strings.Contains(b, a)) {
		return 1
	}
	return levenshtein.ComputeDistance(a, b)
}

// addCommand is the command with which the user enters a connection string.
func addCommand(workspace, env string, flags ...string) string {
	if strings.HasPrefix(env, "-") {
		flags = append(flags, "--")
	}
	words := append([]string{"npx dsh-dbhub-live add --workspace", shellWord(workspace)}, flags...)
	return strings.Join(append(words, shellWord(env)), " ")
}

func shellWord(text string) string {
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-./") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
