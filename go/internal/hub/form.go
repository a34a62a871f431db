package hub

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

// ConnectionForm is a connection as the user fills it in. The first of Candidate, URL and the fields that is set counts.
type ConnectionForm struct {
	Env string `json:"env"`
	// Original is the handle of the connection being edited. Its login fills what is left blank, unless the destination changed.
	Original string `json:"original"`
	// Candidate is a place in the list of Scan, counting from 1.
	Candidate int `json:"candidate"`
	// CandidateLabel, if known, is what the user saw in that place. The files may have changed since.
	CandidateLabel string `json:"candidateLabel"`
	Mise           bool   `json:"mise"`
	URL            string `json:"url"`

	Type       string `json:"type"`
	Host       string `json:"host"`
	Port       string `json:"port"`
	Database   string `json:"database"`
	SearchPath string `json:"searchPath"`

	User        string `json:"user"`
	Password    string `json:"password"`
	PasswordEnv string `json:"passwordEnv"`
	PasswordRef string `json:"passwordRef"`

	SSLMode  string `json:"sslMode"`
	CAFile   string `json:"caFile"`
	CertFile string `json:"certFile"`
	KeyFile  string `json:"keyFile"`

	SSHHost       string `json:"sshHost"`
	SSHPort       string `json:"sshPort"`
	SSHAuth       string `json:"sshAuth"`
	SSHKeyPath    string `json:"sshKeyPath"`
	SSHProxyJump  string `json:"sshProxyJump"`
	SSHUser       string `json:"sshUser"`
	SSHPassword   string `json:"sshPassword"`
	SSHPassphrase string `json:"sshPassphrase"`

	// Access is empty for ask or, when replacing, for what the connection had.
	Access       source.Access `json:"access"`
	ReadTimeout  string        `json:"readTimeout"`
	WriteTimeout string        `json:"writeTimeout"`
	KeepWarm     bool          `json:"keepWarm"`

	// Replace lets it take the name of another connection.
	Replace  bool `json:"replace"`
	SkipTest bool `json:"skipTest"`
}

// Form returns the source as it would be edited. It holds nothing of the login.
func (s Source) Form() ConnectionForm {
	route := s.SSH.Fields()
	form := ConnectionForm{
		Env: s.Env, Original: s.Handle, Type: string(s.Engine), Host: s.Host, Database: s.Database, SearchPath: s.SearchPath,
		SSLMode: string(s.TLS.Mode), CAFile: s.TLS.CAFile, CertFile: s.TLS.CertFile, KeyFile: s.TLS.KeyFile,
		SSHHost: route.Host, SSHPort: route.Port, SSHAuth: route.Auth, SSHKeyPath: route.KeyPath, SSHProxyJump: route.ProxyJump,
		Access: s.Access, ReadTimeout: seconds(s.ReadSeconds), WriteTimeout: seconds(s.WriteSeconds), KeepWarm: s.KeepWarm,
	}
	if s.Instance != "" {
		form.Host += `\` + s.Instance
	}
	if s.Port != 0 {
		form.Port = strconv.Itoa(s.Port)
	}
	return form
}

func seconds(count int) string {
	if count == 0 {
		return ""
	}
	return strconv.Itoa(count) + "s"
}

// Save tests and stores a form in the caller's workspace.
func (h *Hub) Save(ctx context.Context, caller Caller, form ConnectionForm) (none source.Connection, _ error) {
	known, d, original, err := h.readForm(ctx, caller, form)
	if err != nil {
		return none, err
	}
	timeouts, err := source.ParseTimeouts(form.ReadTimeout, form.WriteTimeout)
	if err = cmp.Or(err, form.Access.Check()); err != nil {
		return none, err
	}
	place, err := known.userSlot(form.Env, form.Replace)
	if place.held != nil && place.held == original {
		original = nil // edited in place, and not moved
	} else if err != nil {
		return none, err
	}
	if !form.SkipTest {
		if d, err = h.prove(ctx, caller, d); err != nil {
			return none, adding(err, "Nothing was saved.")
		}
	}

	access := source.Ask
	if place.held != nil {
		access = place.held.Access
	}
	if form.Candidate != 0 {
		access = access.AtMost(known.ceiling(d.Target))
	}
	entry, err := h.sealed(ctx, place, d, cmp.Or(form.Access, access))
	if err != nil {
		return none, err
	}
	if form.Original != "" || timeouts != (source.Timeouts{}) || form.KeepWarm {
		entry.Timeouts, entry.KeepWarm = timeouts, form.KeepWarm
	}
	return h.save(ctx, caller, place, entry, original)
}

// TestForm connects as a form says, or only opens its tunnel, and returns how long that took. It stores nothing.
func (h *Hub) TestForm(ctx context.Context, caller Caller, form ConnectionForm, tunnelOnly bool) (time.Duration, error) {
	_, d, _, err := h.readForm(ctx, caller, form)
	if err != nil {
		return 0, err
	}
	started := time.Now()
	if tunnelOnly {
		err = h.testTunnel(ctx, caller, d)
	} else {
		_, err = h.prove(ctx, caller, d)
	}
	return time.Since(started), err
}

// readForm returns the draft, and the stored connection being edited, if any.
func (h *Hub) readForm(ctx context.Context, caller Caller, form ConnectionForm) (known *sources, d draft, original *store.Entry, err error) {
	if known, err = h.sources(ctx, caller); err != nil {
		return nil, d, nil, err
	}
	if d, err = form.draft(ctx, caller); err != nil || form.Original == "" {
		return known, d, nil, err
	}
	src, err := known.find(form.Original)
	if err == nil && src.Origin == Declared {
		err = sourceDeclared(src.Env)
	}
	if err != nil {
		return nil, d, nil, err
	}
	if before, err := src.unlock(ctx); err == nil && src.Destination() == d.Destination() {
		d.login = d.login.Or(before.login)
		d.ReadIntent = d.ReadIntent || src.ReadIntent && form.URL == ""
	}
	return known, d, src.entry, nil
}

func (f ConnectionForm) draft(ctx context.Context, caller Caller) (d draft, err error) {
	switch {
	case f.Candidate != 0:
		d, err = numbered(scan(ctx, caller, f.Mise), f.Candidate)
		if err == nil && f.CandidateLabel != "" && d.String() != f.CandidateLabel {
			err = fault.New(fault.SourceChanged, "the project's files changed since the scan, so nothing was done. Scan again.")
		}
	case strings.TrimSpace(f.URL) != "" || f.Type == "":
		d.Target, d.login, err = source.Parse(f.URL, caller.Workspace)
	default:
		d.Target, err = source.Fields{
			Engine: f.Type, Host: f.Host, Port: f.Port, Database: f.Database,
			SSLMode: f.SSLMode, CAFile: f.CAFile, CertFile: f.CertFile, KeyFile: f.KeyFile,
		}.Target(caller.Workspace)
		if d.Engine == source.Postgres {
			d.SearchPath = strings.TrimSpace(f.SearchPath)
		}
	}
	if err != nil {
		return d, err
	}
	d.login = source.Login{
		User: cmp.Or(strings.TrimSpace(f.User), d.login.User), Password: cmp.Or(f.Password, d.login.Password),
		PasswordEnv: strings.TrimSpace(f.PasswordEnv), PasswordRef: strings.TrimSpace(f.PasswordRef),
		SSHUser: strings.TrimSpace(f.SSHUser), SSHPassword: f.SSHPassword, SSHPassphrase: f.SSHPassphrase,
	}
	if d.login.Password != "" && d.login.PasswordEnv+d.login.PasswordRef != "" {
		return d, fault.New(fault.InvalidInput, "a password is given, and another place for it is named too. Give only one.")
	}
	d.Target, err = source.SSHFields{Host: f.SSHHost, Port: f.SSHPort, Auth: f.SSHAuth, KeyPath: f.SSHKeyPath, ProxyJump: f.SSHProxyJump}.Before(d.Target)
	return d, err
}
