package setup

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/config"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// Configuration is the model's request to store a connection. It has no place for a secret.
type Configuration struct {
	Workspace  string `json:"workspace"`
	Env        string `json:"env"`
	RenameFrom string `json:"renameFrom"`
	CopyFrom   string `json:"copyFrom"`
	ReadOnly   *bool  `json:"readOnly"`
	Facts
}

// Facts are what the model knows of a connection. They change only what they name.
type Facts struct {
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

// configuring is one Configure in progress.
type configuring struct {
	Configuration
	manager Manager
	caller  door.Caller
	known   *registry.Snapshot
	place   slot
	// base is the connection that the facts change: the one copied, or the one in the slot.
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
// or needs consent. It can only tighten access, and writes nothing unless it succeeds.
func (m Manager) Configure(ctx context.Context, caller door.Caller, request Configuration) (saved source.Connection, err error) {
	r := m.Log.Begin(caller, request.Env)
	r.Statement = "configure"
	defer func() { r.Finish(err) }()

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
		return fault.New(fault.InvalidInput, "readOnly can only be true, since only the user loosens a connection. Leave it out.")
	case c.RenameFrom != "" && (c.CopyFrom != "" || c.Facts != Facts{} || c.Env == ""):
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
	if c.base != nil && c.Facts == (Facts{}) && (c.ReadOnly != nil || c.RenameFrom+c.CopyFrom != "") {
		return c.keep(ctx)
	}
	if c.base != nil {
		ready, err := c.base.Unlock(ctx)
		c.baseLogin, c.loginIsLost = ready.Login, err != nil
	}
	d, route, err := c.fromFacts()
	if err == nil {
		if err = c.consent(ctx, d); err != nil {
			return none, c.withAddCommand(err)
		}
		d, err = c.manager.testLogin(ctx, c.caller, d)
	}
	if worthAnotherWay(err) {
		d, err = c.offer(ctx, route, d.login, err)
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

// keep stores the base as it is, but for its name and a tighter access. It needs no login and dials nothing.
func (c *configuring) keep(ctx context.Context) (none source.Connection, _ error) {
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
	var moved *store.Entry
	if c.RenameFrom != "" && !c.isInPlace() {
		moved = c.base.Entry
	}
	return c.save(ctx, d, entry, moved)
}

// save looks at the other connections again, since the user may have changed them while a question was open.
func (c *configuring) save(
	ctx context.Context, d draft, entry store.Entry, moved *store.Entry,
) (none source.Connection, err error) {
	if c.known, err = c.manager.Registry.Snapshot(ctx, c.caller); err == nil {
		err = c.known.CheckEnabled()
	}
	if err == nil && moved != nil {
		err = c.manager.Registry.Store.Vacate(ctx, moved.Connection)
	}
	if err != nil {
		return none, err
	}
	entry.Access, entry.ByModel = c.access(d)
	c.options = d.Options
	return c.manager.save(ctx, c.caller, c.place, entry, moved)
}

// fromFacts lays the facts over the base, whose secrets stay only if they would go where they
// went before. The route and the accounts are good even if the facts make no target.
func (c *configuring) fromFacts() (d draft, route source.SSHFields, err error) {
	var before source.Target
	if c.base != nil {
		before = c.base.Target
	}
	d.login = source.Login{User: cmp.Or(strings.TrimSpace(c.User), c.baseLogin.User), SSHUser: strings.TrimSpace(c.SSHUser)}
	if !c.SSHOff && (c.SSHHost == "" || c.SSHHost == before.SSH.Host) {
		route, d.login.SSHUser = before.SSH.Fields(), cmp.Or(d.login.SSHUser, c.baseLogin.SSHUser)
		d.login.SSHJump = c.baseLogin.SSHJump
	}
	route = source.SSHFields{
		Host: cmp.Or(c.SSHHost, route.Host), Port: cmp.Or(string(c.SSHPort), route.Port), Auth: cmp.Or(c.SSHAuthKind, route.Auth),
		KeyPath: cmp.Or(c.SSHKeyPath, route.KeyPath), ProxyJump: cmp.Or(c.SSHProxyJump, route.ProxyJump),
	}
	if d.Target = before; c.Type+c.Host+string(c.Port)+c.Database != "" || c.base == nil {
		d.Target, err = c.target(before)
	}
	if err == nil {
		d.Target, err = route.Before(d.Target)
	}
	if err == nil && d.Destination() == before.Destination() {
		d.login = d.login.Or(c.baseLogin)
	}
	return d, route, err
}

// target keeps what the facts leave open, TLS above all, unless they name another engine.
func (c *configuring) target(old source.Target) (source.Target, error) {
	fields := source.Fields{Engine: cmp.Or(c.Type, string(old.Engine)), Host: c.Host, Port: string(c.Port), Database: c.Database}
	if alone, err := fields.Target(c.caller.Workspace); old.Engine == "" || old.Engine == source.SQLite || err == nil && alone.Engine.Protocol() != old.Engine.Protocol() {
		return alone, err
	}
	fields.Host, fields.Database = cmp.Or(c.Host, old.Host), cmp.Or(c.Database, old.Database)
	target, err := fields.Target(c.caller.Workspace)
	if namesPort := c.Port != "" || strings.ContainsAny(c.Host, `:,\`); !namesPort {
		target.Port, target.Instance = old.Port, old.Instance
	}
	target.TLS, target.SearchPath, target.ReadIntent, target.Options = old.TLS, old.SearchPath, old.ReadIntent, old.Options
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
	return fault.Append(err, "A password must never go through the chat. The user can enter the connection in a terminal with: %s", door.AddCommand(c.caller.Workspace, c.place.env, flags...))
}

// namesWorkspace reports whether the model means the caller's workspace, by path, by title or by saying nothing.
func namesWorkspace(c door.Caller, name string) bool {
	path, _ := door.CanonicalWorkspace(name)
	return name == "" || name == "." || path == c.Workspace || strings.EqualFold(name, c.Title) || strings.EqualFold(name, filepath.Base(c.Workspace))
}
