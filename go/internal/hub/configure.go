package hub

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// Configuration is the model's request to store a connection. It has no place for a password.
type Configuration struct {
	Workspace string `json:"workspace"`
	Env       string `json:"env"`
	Type      string `json:"type"`
	Host      string `json:"host"`
	Port      Port   `json:"port"`
	Database  string `json:"database"`
	User      string `json:"user"`
	ReadOnly  *bool  `json:"readOnly"`
}

// Port is given as a JSON number or string.
type Port string

// UnmarshalJSON leaves the checking to source.Fields.
func (p *Port) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(p)) != nil {
		*p = Port(data)
	}
	return nil
}

// Configure stores a connection that needs no password, or makes one read-only. It can only tighten access.
func (h *Hub) Configure(ctx context.Context, caller Caller, request Configuration) (text string, err error) {
	r := h.record(caller, request.Env)
	r.Statement = "configure"
	defer func() { r.finish(err) }()

	connection, err := h.configure(ctx, caller, request)
	if err != nil {
		return "", err
	}
	r.Source = connection.Handle
	return fmt.Sprintf("Saved %s access=%s", heading(connection), connection.Access), nil
}

func (h *Hub) configure(ctx context.Context, caller Caller, request Configuration) (none source.Connection, _ error) {
	env, err := source.EnvName(request.Env)
	if err != nil {
		return none, err
	}
	fields := source.Fields{Engine: request.Type, Host: request.Host, Port: string(request.Port), Database: request.Database}
	switch {
	case request.ReadOnly != nil && !*request.ReadOnly:
		return none, fault.New(fault.InvalidInput, "readOnly can only be true, since only the user loosens a connection. Leave it out.")
	case !caller.isNamedBy(request.Workspace):
		return none, fault.New(fault.OtherWorkspace, "only this workspace can be configured from here. Leave workspace out.")
	case request.ReadOnly != nil && fields == source.Fields{}:
		entry, err := h.usable(caller, env)
		if err != nil {
			return none, err
		}
		return h.Set(ctx, caller, entry.Handle, Settings{Access: source.ReadOnly})
	}

	target, err := fields.Target(caller.Workspace)
	if err != nil {
		return none, adding(err, "Or the user enters the connection with: "+addCommand(caller.Workspace, env))
	}
	entries, err := h.store.Load()
	if err != nil {
		return none, err
	}
	replaced, flags := findEnv(entries, caller, env), []string(nil)
	if replaced != nil {
		flags = []string{"--replace"}
	}
	login := withDefaultUser(target, source.Login{User: strings.TrimSpace(request.User)})
	if err := try(ctx, target, login); fault.Is(err, fault.AuthFailed) {
		return none, adding(err, "It needs a password, which must never go through the chat. The user runs: "+addCommand(caller.Workspace, env, flags...))
	} else if err != nil {
		return none, err
	}
	if replaced != nil {
		text := fmt.Sprintf("Replace the connection %s, and its stored login, by %s?", heading(replaced.Connection), target)
		if err := confirm(ctx, caller, Question{Text: text, Subject: text + login.User}, "replacing "+replaced.Handle); err != nil {
			return none, err
		}
	}

	return h.save(ctx, caller, env, target, login, func(old *store.Entry, all []store.Entry) (source.Access, error) {
		if !reflect.DeepEqual(old, replaced) {
			return "", sourceChanged(env)
		}
		if request.ReadOnly != nil || old != nil && old.Access == source.ReadOnly {
			return source.ReadOnly, nil
		}
		// Otherwise a second connection to the same server would be a way round read-only.
		for _, other := range all {
			if other.Access == source.ReadOnly && other.SameServer(target) {
				return source.ReadOnly, nil
			}
		}
		return source.Ask, nil
	})
}

// isNamedBy reports whether the model means the caller's workspace, by path, by title or by saying nothing.
func (c Caller) isNamedBy(name string) bool {
	path, _ := CanonicalWorkspace(name)
	return name == "" || name == "." || path == c.Workspace || strings.EqualFold(name, c.Title) || strings.EqualFold(name, filepath.Base(c.Workspace))
}
