package setup

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/config"
	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// Configuration holds the arguments with which the model asks to store a connection. It has no place for a secret,
// nor for TLS settings. What it leaves out stays as it was.
type Configuration struct {
	Workspace  string `json:"workspace"`
	Env        string `json:"env"`
	RenameFrom string `json:"renameFrom"`
	CopyFrom   string `json:"copyFrom"`
	ReadOnly   *bool  `json:"readOnly"`

	Type         string        `json:"type"`
	Host         string        `json:"host"`
	Port         config.Scalar `json:"port"`
	Database     string        `json:"database"`
	User         string        `json:"user"`
	SSHHost      string        `json:"sshHost"`
	SSHPort      config.Scalar `json:"sshPort"`
	SSHUser      string        `json:"sshUser"`
	SSHAuthKind  string        `json:"sshAuthKind"`
	SSHKeyPath   string        `json:"sshKeyPath"`
	SSHProxyJump string        `json:"sshProxyJump"`
	SSHOff       bool          `json:"sshOff"`
}

func (c Configuration) fields() source.Fields {
	return source.Fields{
		Engine: c.Type, Host: c.Host, Port: string(c.Port), Database: c.Database, User: c.User,
		SSHHost: c.SSHHost, SSHPort: string(c.SSHPort), SSHUser: c.SSHUser,
		SSHAuth: c.SSHAuthKind, SSHKeyPath: c.SSHKeyPath, SSHProxyJump: c.SSHProxyJump,
	}
}

func (c Configuration) describesConnection() bool { return c.SSHOff || c.fields() != source.Fields{} }

// configuring is one Configure in progress.
type configuring struct {
	Configuration
	manager Manager
	caller  door.Caller
	known   *registry.Snapshot
	place   slot
	// base is the connection that the request changes: the one copied, or the one in the slot.
	base *registry.Source
	// baseLogin is what could be opened of its login; loginIsLost, that this is not all of it.
	baseLogin   source.Login
	loginIsLost bool
	// agreed is the last question that the user said yes to.
	agreed string
	// options are those of the connection as it was given, with what is not stored.
	options source.Options
}

// Configure stores a connection for the model, asking the user for what is secret
// or needs consent. It can only tighten access and masks, and writes nothing unless it succeeds.
func (m Manager) Configure(
	ctx context.Context, caller door.Caller, request Configuration,
) (saved source.Connection, err error) {
	r := m.Log.Begin(caller, request.Env)
	r.Statement = "configure"
	defer func() { r.Finish(err) }()
	defer crash.Recover(&err)

	c := &configuring{Configuration: request, manager: m, caller: caller}
	if err := c.prepare(ctx); err != nil {
		return saved, err
	}
	saved, err = c.run(ctx)
	if err != nil {
		return saved, err
	}
	r.Source, r.Decision = saved.Handle, audit.Allowed
	if c.agreed != "" {
		// At worst, the user is asked about this name once more.
		_ = m.Registry.Store.Occupy(ctx, saved)
	}
	saved.Options = c.options
	return saved, nil
}

func (c *configuring) prepare(ctx context.Context) (err error) {
	switch {
	case c.ReadOnly != nil && !*c.ReadOnly:
		return fault.New(fault.InvalidInput,
			"readOnly can only be true, since only the user loosens a connection. Leave it out.")
	case c.RenameFrom != "" && (c.CopyFrom != "" || c.describesConnection() || c.Env == ""):
		return fault.New(fault.InvalidInput, "renameFrom goes with env alone. Make other changes in another call.")
	case !namesWorkspace(c.caller, c.Workspace):
		return fault.New(fault.OtherWorkspace, "only this workspace can be configured from here. Leave workspace out.")
	}
	if c.known, err = c.manager.Registry.Snapshot(ctx, c.caller); err != nil {
		return err
	}
	if err := c.known.CheckEnabled(); err != nil {
		return err
	}
	if c.place, err = findSlot(c.known, c.Env); err != nil {
		return err
	}
	c.base = c.known.Env(c.place.env)
	if from := cmp.Or(c.RenameFrom, c.CopyFrom); from != "" {
		original, err := c.known.Find(from)
		c.base = &original
		switch {
		case err != nil:
			return err
		case original.Origin == registry.Declared:
			return registry.ErrDeclared(original.Env)
		case c.RenameFrom != "" && original.Workspace != c.caller.Workspace:
			return fault.New(fault.OtherWorkspace, "%s belongs to another workspace. Use copyFrom.", original.Handle)
		}
	}
	return nil
}

func (c *configuring) run(ctx context.Context) (none source.Connection, err error) {
	if c.base != nil && !c.describesConnection() && (c.ReadOnly != nil || c.RenameFrom+c.CopyFrom != "") {
		return c.saveUnchanged(ctx)
	}
	if c.base != nil {
		ready, err := c.base.Unlock(ctx)
		c.baseLogin, c.loginIsLost = ready.Login, err != nil
	}
	d, fields, err := c.draft()
	if err == nil {
		if err = c.consent(ctx, d); err != nil {
			return none, c.withAddCommand(err)
		}
		d, err = c.manager.testLogin(ctx, c.caller, d)
	}
	if userCanCorrect(err) {
		d, err = c.offer(ctx, fields, d.login, err)
	}
	if err != nil {
		return none, c.withAddCommand(err)
	}
	entry, err := c.manager.sealed(ctx, c.place, d, "")
	if err != nil {
		return none, err
	}
	return c.save(ctx, d, entry, nil)
}

// saveUnchanged stores the base as it is, but for its name and a tighter access. It needs no login and dials nothing.
func (c *configuring) saveUnchanged(ctx context.Context) (none source.Connection, _ error) {
	d := draft{Target: c.base.Target}
	err := c.consent(ctx, d)
	// With nobody to ask, a rename still goes ahead if all that needs a yes is keeping write access.
	if fault.Is(err, fault.ApprovalUnavailable) && c.RenameFrom != "" {
		c.base.Access = c.base.Access.AtMost(source.Ask)
		err = c.consent(ctx, d)
	}
	if err != nil {
		return none, err
	}
	entry, err := c.manager.storable(ctx, *c.base)
	if err != nil {
		return none, err
	}
	var from *registry.Source
	if c.RenameFrom != "" && !c.isInPlace() {
		from = c.base
	}
	return c.save(ctx, d, entry, from)
}

// save looks at the other connections again, since the user may have changed them while a question was open.
func (c *configuring) save(
	ctx context.Context, d draft, entry store.Entry, from *registry.Source,
) (none source.Connection, err error) {
	if c.known, err = c.manager.Registry.Snapshot(ctx, c.caller); err == nil {
		err = c.known.CheckEnabled()
	}
	if err == nil && from != nil && from.Origin == registry.Stored {
		err = c.manager.Registry.Store.Vacate(ctx, from.Connection)
	}
	if err != nil {
		return none, err
	}
	entry.Access, entry.ByModel = c.access(d)
	entry.Masks, entry.OwnMasks = c.masks(d)
	c.options = d.Options
	return c.manager.save(ctx, c.caller, c.place, entry, from)
}

// draft lays the request over the base, whose secrets are kept only if they would go where they went before.
// The fields hold the tunnel. They and the accounts are good even if the request makes no target.
func (c *configuring) draft() (d draft, fields source.Fields, err error) {
	var before source.Target
	if c.base != nil {
		before = c.base.Target
	}
	fields = c.fields()
	d.login = fields.Login(source.Login{User: c.baseLogin.User})
	if old := before.Fields(); !c.SSHOff && (c.SSHHost == "" || c.SSHHost == old.SSHHost) {
		fields.SSHHost, fields.SSHPort = old.SSHHost, cmp.Or(fields.SSHPort, old.SSHPort)
		fields.SSHAuth, fields.SSHKeyPath = cmp.Or(fields.SSHAuth, old.SSHAuth), cmp.Or(c.SSHKeyPath, old.SSHKeyPath)
		fields.SSHProxyJump = cmp.Or(c.SSHProxyJump, old.SSHProxyJump)
		d.login.SSHUser, d.login.SSHJump = cmp.Or(d.login.SSHUser, c.baseLogin.SSHUser), c.baseLogin.SSHJump
	}
	if d.Target = before; c.Type+c.Host+string(c.Port)+c.Database != "" || c.base == nil {
		d.Target, err = changedTarget(before, fields, c.caller.Workspace)
	}
	if err == nil {
		d.Target, err = fields.WithTunnel(d.Target)
	}
	if err == nil && d.Destination() == before.Destination() {
		d.login = d.login.Or(c.baseLogin)
	}
	return d, fields, err
}

// changedTarget keeps of the old target what the fields leave open, TLS above all, unless they name another engine.
func changedTarget(old source.Target, fields source.Fields, workspace string) (source.Target, error) {
	fields.Engine = cmp.Or(fields.Engine, string(old.Engine))
	fresh, err := fields.Target(workspace)
	if old.Engine == "" || old.Engine.IsFile() || err == nil && fresh.Engine.Protocol() != old.Engine.Protocol() {
		return fresh, err
	}
	namesPort := fields.Port != "" || strings.ContainsAny(fields.Host, `:,\`)
	fields.Host, fields.Database = cmp.Or(fields.Host, old.Host), cmp.Or(fields.Database, old.Database)
	target, err := fields.Target(workspace)
	if !namesPort {
		target.Port, target.Instance = old.Port, old.Instance
	}
	target.TLS, target.SearchPath = old.TLS, old.SearchPath
	target.ReadIntent, target.Options = old.ReadIntent, old.Options
	return target, err
}

// withAddCommand adds to an error the command with which the user can do it in a terminal.
func (c *configuring) withAddCommand(err error) error {
	if fault.Is(err, fault.ApprovalDenied) || fault.Is(err, fault.Cancelled) {
		return err
	}
	var flags []string
	if c.place.held != nil {
		flags = append(flags, "--replace")
	}
	if c.ReadOnly != nil {
		flags = append(flags, "--access", string(source.ReadOnly))
	}
	for _, option := range [][2]string{
		{"--ssh-host", c.SSHHost}, {"--ssh-port", string(c.SSHPort)}, {"--ssh-user", c.SSHUser},
		{"--ssh-auth", c.SSHAuthKind}, {"--ssh-key", c.SSHKeyPath}, {"--ssh-jump", c.SSHProxyJump},
	} {
		if option[1] != "" {
			flags = append(flags, option[:]...)
		}
	}
	command := door.AddCommand(c.caller.Workspace, c.place.env, flags...)
	return fault.Append(err, "A password must never go through the chat. "+
		"The user can enter the connection in a terminal with: %s", command)
}

// namesWorkspace reports whether the model means the caller's workspace, by path, by title or by saying nothing.
func namesWorkspace(c door.Caller, name string) bool {
	path, _ := door.CanonicalWorkspace(name)
	return name == "" || name == "." || path == c.Workspace ||
		strings.EqualFold(name, c.Title) || strings.EqualFold(name, filepath.Base(c.Workspace))
}
