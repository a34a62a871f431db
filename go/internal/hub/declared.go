package hub

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

// declaration is one of the config block's connections. Any of its strings may hold ${VAR}.
type declaration struct {
	URL, Driver, Host, Port, Database        Scalar
	User, Password, PasswordEnv, PasswordRef Scalar
	SSLMode, SSLRootCert, SSLCert, SSLKey    Scalar
	Access, Workspace                        Scalar
	ReadTimeout, WriteTimeout                Scalar
	KeepWarm                                 bool
	SSH                                      struct {
		Host, Port, User, Auth, KeyPath, ProxyJump, Password, Passphrase Scalar
	}
}

func (s *sources) addDeclared(ctx context.Context) {
	declarations := s.caller.Config.Connections
	for _, name := range slices.Sorted(maps.Keys(declarations)) {
		var d declaration
		errDecode := decodeKeys(declarations[name], &d)
		variables := &expander{ctx: ctx, host: s.caller.Host}
		env, errName := source.EnvName(name)
		declared := Source{Connection: s.caller.connection(env), Origin: Declared}
		if workspace := variables.expand(d.Workspace); workspace != "" {
			declared.Workspace, _ = CanonicalWorkspace(source.Absolute(workspace, ""))
		}
		isHere := declared.Workspace == s.caller.Workspace
		fromURL, err := d.describe(&declared.Connection, variables)
		guarded := declared.Connection
		if err = cmp.Or(errName, errDecode, variables.missing, err); err != nil {
			declared.problem = reworded(err, func(message string) string {
				return fmt.Sprintf("connections.%s in the config block: %s", name, message)
			})
			guarded.Access = source.ReadOnly // the mistake may be in its access
		}
		s.everywhere = append(s.everywhere, &guarded)
		declared.secrets = func(ctx context.Context) (source.Login, error) {
			return d.login(name, fromURL, &expander{ctx: ctx, host: s.caller.Host})
		}
		if isHere {
			s.all = append(s.all, declared)
			for _, note := range OptionNotes(declared.Options) {
				s.notes = append(s.notes, fmt.Sprintf("The declared connection %q: %s", env, note))
			}
		}
	}
}

// describe fills in all but the secrets. It returns the login that the URL gives.
func (d declaration) describe(c *source.Connection, variables *expander) (fromURL urlLogin, err error) {
	text := variables.expand
	c.Access = source.Access(cmp.Or(text(d.Access), string(source.Ask)))
	if err := c.Access.Check(); err != nil {
		c.Access = source.ReadOnly
		return fromURL, err
	}
	c.KeepWarm = d.KeepWarm
	fields := source.Fields{
		Engine: text(d.Driver), Host: text(d.Host), Port: text(d.Port), Database: text(d.Database),
		SSLMode: text(d.SSLMode), CAFile: text(d.SSLRootCert), CertFile: text(d.SSLCert), KeyFile: text(d.SSLKey),
	}
	switch {
	case d.URL == "":
		c.Target, err = fields.Target(c.Workspace)
	case fields != source.Fields{}:
		err = fault.New(fault.InvalidInput, "it has both a url and fields such as host. Give one or the other.")
	default:
		var url string
		url, fromURL.variables = variables.expandURL(d.URL)
		c.Target, fromURL.Login, err = source.Parse(url, c.Workspace)
	}
	if err != nil {
		return fromURL, err
	}
	if c.Options.ReadOnly {
		c.Access = source.ReadOnly
	}
	route := source.SSHFields{Host: text(d.SSH.Host), Port: text(d.SSH.Port), Auth: text(d.SSH.Auth), KeyPath: text(d.SSH.KeyPath), ProxyJump: text(d.SSH.ProxyJump)}
	if c.Target, err = route.Before(c.Target); err != nil {
		return fromURL, err
	}
	c.Timeouts, err = source.ParseTimeouts(text(d.ReadTimeout), text(d.WriteTimeout))
	return fromURL, err
}

type urlLogin struct {
	source.Login
	// variables holds, in pairs, each stand-in in the login and the ${VAR} that it stands for.
	variables []string
}

func (d declaration) login(name string, fromURL urlLogin, variables *expander) (source.Login, error) {
	text := variables.expand
	fromURL.variables = slices.Clone(fromURL.variables)
	for i := 1; i < len(fromURL.variables); i += 2 {
		fromURL.variables[i] = text(Scalar(fromURL.variables[i]))
	}
	fill := strings.NewReplacer(fromURL.variables...).Replace
	fromURL.User, fromURL.Password = fill(fromURL.User), fill(fromURL.Password)
	login := source.Login{
		User: cmp.Or(text(d.User), fromURL.User), Password: cmp.Or(text(d.Password), fromURL.Password),
		PasswordEnv: text(d.PasswordEnv), PasswordRef: text(d.PasswordRef),
		SSHUser: text(d.SSH.User), SSHPassword: text(d.SSH.Password), SSHPassphrase: text(d.SSH.Passphrase),
	}
	if login.Password+login.PasswordEnv+login.PasswordRef == "" {
		login.Password = variables.host.Variable(variables.ctx, passwordVariable(name))
	}
	return login, variables.missing
}

func passwordVariable(name string) string {
	return "DSH_SQL_PASSWORD_" + strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return '_'
	}, name)
}
