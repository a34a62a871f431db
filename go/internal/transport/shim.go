package transport

import (
	"context"
	"encoding/json"
	"errors"

	"dsh-dbhub-live/internal/config"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/policy"
)

// hostKey is where the shim puts, in a call's _meta, what only DSH knows.
const hostKey = "dsh-dbhub-live/host"

// keepWarmKey is where a result's _meta asks the shim to keep this process.
const keepWarmKey = "dsh-dbhub-live/keepWarmSeconds"

func (s Server) anyClient() door.Caller {
	return door.Caller{Workspace: s.Workspace, Origin: door.MCPOrigin, Host: door.OwnProcess{}}
}

// callerOf describes who makes a call: our shim in DSH, or any other MCP client.
func (s Server) callerOf(a *asker) (caller door.Caller, err error) {
	caller = s.anyClient()
	caller.Prompt, caller.IsUnattended = a.ask, !a.canElicit()
	if a.request.Params.Meta[hostKey] == nil {
		return caller, nil
	}
	var host struct {
		Workspace, Title string
		Workspaces       []string
		policy.Permissions
		Config json.RawMessage
	}
	raw, _ := json.Marshal(a.request.Params.Meta[hostKey])
	if json.Unmarshal(raw, &host) != nil {
		host.Sandbox = policy.Unreadable
	}

	a.isShim = true
	caller.Origin, caller.Host, caller.Title, caller.Workspaces = door.DSHOrigin, shim{a}, host.Title, host.Workspaces
	caller.Mode, caller.Config = host.Mode(), config.Parse(host.Config)
	if host.Workspace != "" {
		caller.Workspace, err = door.CanonicalWorkspace(host.Workspace)
	}
	return caller, err
}

// shim is the door.Host under DSH, which strips secrets from a child's environment.
type shim struct{ *asker }

func (s shim) Variable(ctx context.Context, name string) string {
	value, _ := s.fetch(ctx, "variable", name)
	return value
}

func (s shim) Credential(ctx context.Context, name string) (string, error) {
	return s.fetch(ctx, "credential", name)
}

func (s shim) ForgetCredential(ctx context.Context, name string) error {
	_, err := s.fetch(ctx, "forgetCredential", name)
	return err
}

func (s shim) fetch(ctx context.Context, kind, name string) (string, error) {
	if !s.canElicit() {
		return "", door.ErrNobodyToAsk
	}
	answer, err := s.elicit(ctx, kind+" "+name, map[string]string{"kind": kind, "name": name})
	if errors.Is(err, door.ErrDeclined) {
		return "", nil
	}
	return answer["value"], err
}
