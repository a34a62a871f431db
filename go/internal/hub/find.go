package hub

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

const (
	maxNameBytes   = 200
	maxSuggestions = 5
)

// find returns the source with this handle, or with this environment name in the caller's workspace.
func (s *sources) find(name string) (Source, error) {
	if source.LooksLikeConnectionString(name) {
		return Source{}, source.ErrNotAName
	}
	name = display.Shorten(strings.TrimSpace(name), maxNameBytes)
	if name == "" {
		return Source{}, fault.New(fault.InvalidInput, "no source is named. Give a handle or an environment name; %s shows them.", s.caller.lister())
	}
	env, _ := source.EnvName(name)
	if i := slices.IndexFunc(s.all, func(e Source) bool { return strings.EqualFold(e.Handle, name) }); i >= 0 {
		return s.all[i], nil
	}
	for _, matches := range []func(Source) bool{
		func(e Source) bool { return e.Workspace == s.caller.Workspace && e.Env == env },
		func(e Source) bool { return e.Workspace == s.caller.Workspace && strings.EqualFold(e.Env, env) },
		func(e Source) bool { return e.entry != nil && slices.Contains(e.entry.Aliases, strings.ToLower(name)) },
	} {
		// "Prod" is no answer to "prod" if "PROD" exists too.
		if i := slices.IndexFunc(s.all, matches); i >= 0 && !slices.ContainsFunc(s.all[i+1:], matches) {
			return s.all[i], nil
		}
	}
	err := unknownSource(s.all, s.caller, name)
	for _, note := range s.notes {
		err = adding(err, note)
	}
	return Source{}, err
}

// lookup finds a source in any workspace.
func (h *Hub) lookup(ctx context.Context, caller Caller, name string) (*sources, Source, error) {
	known, err := h.configured(ctx, caller)
	if err != nil {
		return nil, Source{}, err
	}
	found, err := known.find(name)
	if err != nil || strings.EqualFold(found.Env, source.DefaultEnv) {
		known.addDiscovered()
		found, err = known.find(name)
	}
	return known, found, err
}

// usable finds a source that the caller may query.
func (h *Hub) usable(ctx context.Context, caller Caller, name string) (*sources, unlocked, error) {
	known, found, err := h.lookup(ctx, caller, name)
	if known != nil {
		err = cmp.Or(known.checkEnabled(), err)
	}
	if err == nil && found.Workspace != caller.Workspace {
		err = fault.New(fault.OtherWorkspace, "%s belongs to the workspace %s. Copy it here with %s.",
			found.Handle, display.Visible(found.Workspace), caller.told("dbhub_configure and copyFrom, which the user confirms", "dbhub-live copy"))
	}
	if err == nil && found.Origin == Discovered {
		err = h.consentToDiscovered(ctx, known, found)
	}
	if err != nil {
		return nil, unlocked{Source: found}, err
	}
	ready, err := found.unlock(ctx)
	return known, ready, err
}

func unknownSource(entries []Source, caller Caller, name string) error {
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
		return fault.New(fault.UnknownSource, "there is no source %q, and this workspace has no connection. Add one with%s: %s",
			name, caller.told(" dbhub_configure, or the user runs", ""), addCommand(caller.Workspace, source.DefaultEnv))
	}
	slices.SortStableFunc(near, func(a, b suggestion) int { return cmp.Compare(a.distance, b.distance) })
	var labels []string
	for _, s := range near[:min(len(near), maxSuggestions)] {
		labels = append(labels, s.label)
	}
	return fault.New(fault.UnknownSource, "there is no source %q. Nearest: %s. %s shows them all.", name, strings.Join(labels, ", "), caller.lister())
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
	words := slices.Concat([]string{"npx", "dsh-dbhub-live", "add", "--workspace", workspace}, flags)
	if strings.HasPrefix(env, "-") {
		words = append(words, "--")
	}
	words = append(words, env)
	for i, word := range words {
		if strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789_-./") != "" {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
