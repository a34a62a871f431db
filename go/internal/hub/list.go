package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/source"
)

// Sources returns every connection by workspace, the caller's first, and notes on what could not be read.
func (h *Hub) Sources(ctx context.Context, caller Caller) (all []Source, notes []string, err error) {
	known, err := h.sources(ctx, caller)
	if err != nil {
		return nil, nil, err
	}
	return known.sorted(), known.notes, nil
}

// OwnSources is Sources for the caller's workspace alone, and cheap enough to call for every workspace in turn.
func (h *Hub) OwnSources(ctx context.Context, caller Caller) (own []Source, notes []string, err error) {
	known, err := h.configuredIn(ctx, caller, func(workspace string) bool { return workspace == caller.Workspace })
	if err != nil {
		return nil, nil, err
	}
	known.addDiscovered()
	return known.all, known.notes, nil
}

func (s *sources) sorted() []Source {
	order := func(c Source) string {
		if c.Workspace == s.caller.Workspace {
			return ""
		}
		return c.Workspace
	}
	all := append([]Source{}, s.all...)
	slices.SortStableFunc(all, func(a, b Source) int { return cmp.Compare(order(a), order(b)) })
	return all
}

// List describes the connections to the model.
func (h *Hub) List(ctx context.Context, caller Caller) (string, error) {
	known, err := h.sources(ctx, caller)
	if err == nil {
		err = known.checkEnabled()
	}
	if err != nil {
		return "", err
	}
	all := known.sorted()
	lines := append(slices.Clip(known.notes), "This workspace, "+display.Visible(caller.Workspace)+":")
	if len(all) == 0 || all[0].Workspace != caller.Workspace {
		lines = append(lines, "No connection. Add one with dbhub_configure, or the user runs: "+addCommand(caller.Workspace, source.DefaultEnv))
	}
	workspace, size := caller.Workspace, len(strings.Join(lines, "\n"))
	for i, src := range all {
		line := src.line()
		if src.Workspace != workspace {
			workspace = src.Workspace
			line = fmt.Sprintf("Another workspace, %s (use copyFrom first):\n%s", display.Visible(workspace), line)
		}
		const roomForLastLine = 100
		if size += len(line) + 1; size > render.MaxBytes-roomForLastLine {
			lines = append(lines, fmt.Sprintf("(truncated: %d more; the user sees all with dbhub-live list)", len(all)-i))
			break
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"), nil
}

func (s Source) line() string {
	if s.problem != nil {
		return fmt.Sprintf("%s env=%q cannot be used: %v", s.Handle, s.Env, s.problem)
	}
	line := fmt.Sprintf("%s env=%q access=%s", heading(s.Connection), s.Env, s.Access)
	if s.SSH != (source.SSH{}) {
		line += " tunnelled"
	}
	switch s.Origin {
	case Declared:
		line += " declared"
	case Discovered:
		line += fmt.Sprintf(" found in %q", s.File)
	}
	return line
}
