package setup

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/source"
)

// ConnectionForm is a connection as the user fills it in. The first of Candidate, URL and the fields that is set counts.
type ConnectionForm struct {
	Env string `json:"env"`
	// Original is the handle of the connection being edited. Its login fills what is left blank, unless the destination changed.
	Original string `json:"original"`
	// Revision, if known, is that of the original as the user saw it.
	Revision string `json:"revision"`
	// DropOptions leaves out the original's options, which have no fields and are otherwise kept.
	DropOptions bool `json:"dropOptions"`
	// Candidate is a place in the list of Scan, counting from 1.
	Candidate int `json:"candidate"`
	// CandidateLabel, if known, is what the user saw in that place. The files may have changed since.
	CandidateLabel string `json:"candidateLabel"`
	Mise           bool   `json:"mise"`
	URL            string `json:"url"`

	Type     string `json:"type"`
	Host     string `json:"host"`
	Port     string `json:"port"`
	Database string `json:"database"`

	User        string `json:"user"`
	Password    string `json:"password"`
	PasswordEnv string `json:"passwordEnv"`
	PasswordRef string `json:"passwordRef"`

	// The search path and TLS also fill in what a string or a candidate leaves open.
	SearchPath string `json:"searchPath"`
	SSLMode    string `json:"sslMode"`
	CAFile     string `json:"caFile"`
	CertFile   string `json:"certFile"`
	KeyFile    string `json:"keyFile"`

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
func Form(s registry.Source) ConnectionForm {
	route := s.SSH.Fields()
	form := ConnectionForm{
		Env: s.Env, Original: s.Handle, Revision: Revision(s),
		Type: string(s.Engine), Host: s.Host, Database: s.Database, SearchPath: s.SearchPath,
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

func (f ConnectionForm) draft(ctx context.Context, caller door.Caller) (d draft, err error) {
	switch {
	case f.Candidate != 0:
		d, err = numbered(scan(ctx, caller, f.Mise), f.Candidate)
		if err == nil && f.CandidateLabel != "" && d.String() != f.CandidateLabel {
			err = fault.New(fault.SourceChanged, "the project's files changed since the scan, so nothing was done. Scan again.")
		}
	case strings.TrimSpace(f.URL) != "" || f.Type == "":
		d.Target, d.login, err = source.Parse(f.URL, caller.Workspace)
	default:
		fields := source.Fields{Engine: f.Type, Host: f.Host, Port: f.Port, Database: f.Database}
		d.Target, err = fields.Target(caller.Workspace)
	}
	if err == nil {
		d.TLS, err = f.tls(d.Target, caller.Workspace)
	}
	if err != nil {
		return d, err
	}
	if d.Engine == source.Postgres {
		d.SearchPath = cmp.Or(d.SearchPath, strings.TrimSpace(f.SearchPath))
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

// tls lays what the target says of TLS over the form's fields.
func (f ConnectionForm) tls(target source.Target, workspace string) (source.TLS, error) {
	stated := target.TLS
	if target.Engine == source.SQLite || f.SSLMode+f.CAFile+f.CertFile+f.KeyFile == "" {
		return stated, nil
	}
	merged, err := source.Fields{
		Engine: string(target.Engine), Host: target.Host,
		SSLMode: cmp.Or(string(stated.Mode), f.SSLMode), CAFile: cmp.Or(stated.CAFile, f.CAFile),
		CertFile: cmp.Or(stated.CertFile, f.CertFile), KeyFile: cmp.Or(stated.KeyFile, f.KeyFile),
	}.Target(workspace)
	return merged.TLS, err
}
