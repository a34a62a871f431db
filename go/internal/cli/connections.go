package cli

import (
	"fmt"
	"strings"
	"time"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/hub"
	"dsh-dbhub-live/internal/source"
)

const maxURLBytes = 64 << 10

type accessFlag struct {
	Access *source.Access `enum:"read-only,ask,write" help:"What to do with a write: read-only refuses, ask asks you, write runs it." placeholder:"MODE"`
}

func (f accessFlag) access() source.Access {
	if f.Access == nil {
		return ""
	}
	return *f.Access
}

type sourceArgument struct {
	Source string `arg:"" help:"A handle, or an environment of this workspace."`
}

type addCommand struct {
	Env string `arg:"" optional:"" help:"The connection's name in this workspace, such as prod."`
	accessFlag
	NoTest  bool `help:"Save it without connecting."`
	Replace bool `help:"Replace a connection of the same name."`
	output
}

func (c addCommand) Run(e env) error {
	if strings.Contains(c.Env, "://") {
		return errURLInArguments
	}
	url, err := readSecret(e.ctx, "Connection string (not shown): ", maxURLBytes)
	if err != nil {
		return err
	}
	if len(url) > maxURLBytes {
		return fault.New(fault.InvalidInput, "the connection string is longer than 64 KiB. Give one URL.")
	}
	added, err := e.hub.Add(e.ctx, e.caller, hub.NewConnection{Env: c.Env, URL: url, Access: c.access(), Replace: c.Replace, SkipTest: c.NoTest})
	if err != nil {
		return err
	}
	return c.print(added, added.Handle)
}

type listCommand struct{ output }

func (c listCommand) Run(e env) error {
	connections, err := e.hub.Connections(e.caller)
	if err != nil {
		return err
	}
	if len(connections) == 0 {
		return c.print(connections, "No connections. Add one with: dbhub-live add ENV")
	}
	rows := [][]string{{"HANDLE", "ENV", "ACCESS", "TARGET", "WORKSPACE"}}
	for _, connection := range connections {
		rows = append(rows, []string{connection.Handle, connection.Env, string(connection.Access), connection.String(), connection.Workspace})
	}
	return c.print(connections, table(rows))
}

type setCommand struct {
	sourceArgument
	accessFlag
	ReadTimeout  *time.Duration `help:"The time that a call of reads may take, 1s to 10m." placeholder:"60s"`
	WriteTimeout *time.Duration `help:"The time that a call with a write may take, 1s to 10m." placeholder:"2m"`
	output
}

func (c setCommand) Run(e env) (err error) {
	settings := hub.Settings{Access: c.access()}
	if c.ReadTimeout != nil {
		settings.ReadSeconds, err = source.TimeoutSeconds(*c.ReadTimeout)
	}
	if c.WriteTimeout != nil && err == nil {
		settings.WriteSeconds, err = source.TimeoutSeconds(*c.WriteTimeout)
	}
	if err != nil {
		return err
	}
	changed, err := e.hub.Set(e.ctx, e.caller, c.Source, settings)
	if err != nil {
		return err
	}
	return c.print(changed, fmt.Sprintf("%s access=%s read-timeout=%s write-timeout=%s", changed.Handle, changed.Access, changed.ReadLimit(), changed.WriteLimit()))
}

type removeCommand struct {
	sourceArgument
	output
}

func (c removeCommand) Run(e env) error {
	removed, err := e.hub.Remove(e.ctx, e.caller, c.Source)
	if err != nil {
		return err
	}
	return c.print(removed, "Removed "+removed.Handle)
}

type testCommand struct {
	sourceArgument
	output
}

func (c testCommand) Run(e env) error {
	connection, elapsed, err := e.hub.Test(e.ctx, e.caller, c.Source)
	if err != nil {
		return err
	}
	return c.print(map[string]any{"handle": connection.Handle, "elapsedMs": elapsed.Milliseconds()},
		fmt.Sprintf("ok %s %s in %d ms", connection.Handle, connection, elapsed.Milliseconds()))
}
