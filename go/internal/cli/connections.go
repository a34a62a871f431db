package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/setup"
	"dsh-dbhub-live/internal/source"
)

const maxURLBytes = 64 << 10

//nolint:lll // a tag cannot be wrapped
type accessFlag struct {
	Access *source.Access `enum:"read-only,ask,write" help:"What to do with a write: read-only refuses, ask asks you, write runs it." placeholder:"MODE"`
}

func (f accessFlag) access() source.Access { return *cmp.Or(f.Access, new(source.Access)) }

//nolint:lll // a tag cannot be wrapped
type maskFlags struct {
	Mask       *string  `enum:"secrets,personal,off" help:"What to keep from the model: secrets (the default), personal data too, or off." placeholder:"LEVEL"`
	MaskColumn []string `help:"Mask this column as well. May be repeated." placeholder:"TABLE.COLUMN"`
	ShowColumn []string `help:"Never mask this column. May be repeated." placeholder:"TABLE.COLUMN"`
}

func (f maskFlags) masks() source.MaskChange {
	level := source.MaskLevel(*cmp.Or(f.Mask, new(string)))
	return source.MaskChange{Level: level, Mask: f.MaskColumn, Show: f.ShowColumn}
}

type replaceFlag struct {
	Replace bool `help:"Replace a connection of the same name."`
}

type placementFlags struct {
	accessFlag
	maskFlags
	replaceFlag
	NoTest bool `help:"Save it without connecting."`
}

func (f placementFlags) form(env string) setup.ConnectionForm {
	return setup.ConnectionForm{
		Env: env, Access: f.access(), Masks: f.masks(), Replace: f.Replace, SkipTest: f.NoTest,
		InModelsShell: inModelsShell(),
	}
}

type sourceArgument struct {
	Source string `arg:"" help:"A handle, or an environment of this workspace."`
}

//nolint:lll // a tag cannot be wrapped
type addCommand struct {
	Env string `arg:"" optional:"" help:"The connection's name in this workspace, such as prod."`
	placementFlags
	PasswordEnv string `help:"Take the password from this variable at each use." placeholder:"NAME" xor:"password"`
	PasswordRef string `help:"Take the password from DSH's credential service at each use. Implies --no-test." placeholder:"NAME" xor:"password"`
	SSH         struct {
		Host string `help:"Tunnel through this host, or alias of ~/.ssh/config."`
		Port string `help:"Its port."`
		User string `help:"The account there."`
		Auth string `help:"key or password. By default, whatever ssh would try."`
		Key  string `help:"The private key's file." placeholder:"FILE"`
		Jump string `help:"Earlier hops, as for ssh -J."`
	} `embed:"" prefix:"ssh-"`
	output
}

func (c addCommand) Run(e env) error {
	_, errName := source.EnvName(c.Env)
	_, errMasks := c.masks().Apply(source.Masks{})
	if err := cmp.Or(errName, errMasks); err != nil {
		return err // before the user types anything
	}
	url, err := readSecret(e.ctx, "Connection string", maxURLBytes)
	if err != nil {
		return err
	}
	if len(url) > maxURLBytes {
		return fault.New(fault.InvalidInput, "the connection string is longer than 64 KiB. Give only one.")
	}
	form := c.form(c.Env)
	form.SkipTest = form.SkipTest || c.PasswordRef != "" // only DSH can resolve it
	form.Fields = source.Fields{
		URL: url, PasswordEnv: c.PasswordEnv, PasswordRef: c.PasswordRef,
		SSHHost: c.SSH.Host, SSHPort: c.SSH.Port, SSHUser: c.SSH.User,
		SSHAuth: c.SSH.Auth, SSHKeyPath: absoluteKey(c.SSH.Key), SSHProxyJump: c.SSH.Jump,
	}
	return c.printHandle(e.app.Setup.Save(e.ctx, e.caller, form))
}

// absoluteKey keeps a key's path good from any folder.
func absoluteKey(path string) string {
	if absolute, err := filepath.Abs(path); err == nil && path != "" && !strings.HasPrefix(path, "~") {
		return absolute
	}
	return path
}

func (o output) printHandle(connection source.Connection, err error) error {
	if err != nil {
		return err
	}
	warn(registry.OptionNotes(connection.Options))
	return o.print(connection, connection.Handle)
}

type listCommand struct{ output }

func (c listCommand) Run(e env) error {
	sources, notes, err := e.app.Registry.Sources(e.ctx, e.caller)
	if err != nil {
		return err
	}
	warn(notes)
	if len(sources) == 0 {
		return c.print(sources, "No connections. Add one with: dbhub-live add ENV")
	}
	rows := [][]string{{"HANDLE", "ENV", "ACCESS", "TARGET", "WORKSPACE"}}
	if slices.ContainsFunc(sources, func(s registry.Source) bool { return s.Masks.Label() != "" }) {
		rows[0] = append(rows[0], "MASKS")
	}
	for _, s := range sources {
		target := s.String()
		if s.SSH.Host != "" {
			target += " via " + s.SSH.Host
		}
		if s.File != "" {
			target += " from " + s.File
		}
		row := []string{s.Handle, s.Env, string(s.Access), target, s.Workspace, strings.TrimPrefix(s.Masks.String(), "mask=")}
		rows = append(rows, row[:len(rows[0])])
	}
	return c.print(sources, table(rows))
}

type setCommand struct {
	sourceArgument
	accessFlag
	maskFlags
	ReadTimeout  string `help:"The time that a call of reads may take, 1s to 10m." placeholder:"60s"`
	WriteTimeout string `help:"The time that a call with a write may take, 1s to 10m." placeholder:"2m"`
	KeepWarm     *bool  `negatable:"" help:"Let DSH keep the connection and its tunnel for five idle minutes."`
	output
}

func (c setCommand) Run(e env) error {
	timeouts, err := source.ParseTimeouts(c.ReadTimeout, c.WriteTimeout)
	if err != nil {
		return err
	}
	change := setup.Change{Access: c.access(), Timeouts: timeouts, KeepWarm: c.KeepWarm, Masks: c.masks()}
	changed, err := e.app.Setup.Set(e.ctx, e.caller, c.Source, change)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("%s access=%s read-timeout=%s write-timeout=%s",
		changed.Handle, changed.Access, changed.ReadLimit(), changed.WriteLimit())
	if changed.Masks.Label() != "" || !change.Masks.IsZero() {
		text += " " + changed.Masks.String()
	}
	return c.print(changed, text)
}

type transferArguments struct {
	sourceArgument
	Env string `arg:"" help:"The new name in this workspace."`
	replaceFlag
	output
}

type renameCommand struct{ transferArguments }

func (c renameCommand) Run(e env) error {
	return c.printHandle(e.app.Setup.Rename(e.ctx, e.caller, c.Source, c.Env, c.Replace))
}

type copyCommand struct{ transferArguments }

func (c copyCommand) Run(e env) error {
	return c.printHandle(e.app.Setup.Copy(e.ctx, e.caller, c.Source, c.Env, c.Replace))
}

type removeCommand struct {
	sourceArgument
	output
}

func (c removeCommand) Run(e env) error {
	removed, err := e.app.Setup.Remove(e.ctx, e.caller, c.Source)
	if err != nil {
		return err
	}
	return c.print(removed, "Removed "+removed.Handle)
}

type testCommand struct {
	sourceArgument
	Tunnel bool `help:"Test only the SSH tunnel."`
	output
}

func (c testCommand) Run(e env) error {
	connection, elapsed, err := e.app.Setup.Test(e.ctx, e.caller, c.Source, c.Tunnel)
	if err != nil {
		return err
	}
	tested := connection.String()
	if c.Tunnel {
		tested = "tunnel through " + connection.SSH.Host
	}
	return c.print(map[string]any{"handle": connection.Handle, "elapsedMs": elapsed.Milliseconds()},
		fmt.Sprintf("ok %s %s in %d ms", connection.Handle, tested, elapsed.Milliseconds()))
}
