package source

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"dsh-dbhub-live/internal/fault"
)

// Fields are a connection as someone typed it. Every door fills them in from its own names, and the page sends them as
// they are. Host may also be host:port, host,port, host\instance, or the path of a socket or a database file.
type Fields struct {
	// URL is a connection string. It takes the place of the next four.
	URL      string `json:"url"`
	Engine   string `json:"type"`
	Host     string `json:"host"`
	Port     string `json:"port"`
	Database string `json:"database"`

	// The account and the password replace those of a connection string.
	User        string `json:"user"`
	Password    string `json:"password"`
	PasswordEnv string `json:"passwordEnv"`
	PasswordRef string `json:"passwordRef"`

	// The search path and TLS only fill in what a connection string leaves open.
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
}

// Resolve turns the fields into a target and a login. A relative path starts at the workspace.
func (f Fields) Resolve(workspace string) (target Target, login Login, err error) {
	if strings.TrimSpace(f.URL) != "" {
		target, login, err = Parse(f.URL, workspace)
	} else {
		target, err = f.Target(workspace)
	}
	if err == nil {
		target, err = f.Complete(target, workspace)
	}
	return target, f.Login(login), err
}

// Complete gives a target the fields' tunnel, and their search path and TLS settings where it has none of its own.
func (f Fields) Complete(target Target, workspace string) (_ Target, err error) {
	if target.Engine.Traits().HasSearchPath {
		target.SearchPath = cmp.Or(target.SearchPath, strings.TrimSpace(f.SearchPath))
	}
	if own := target.TLS; !target.Engine.IsFile() && f.SSLMode+f.CAFile+f.CertFile+f.KeyFile != "" {
		f.SSLMode, f.CAFile = cmp.Or(string(own.Mode), f.SSLMode), cmp.Or(own.CAFile, f.CAFile)
		f.CertFile, f.KeyFile = cmp.Or(own.CertFile, f.CertFile), cmp.Or(own.KeyFile, f.KeyFile)
		if target.TLS, err = f.tls(workspace); err != nil {
			return Target{}, err
		}
	}
	return f.WithTunnel(target)
}

// Login returns the fields' login. An account or a password that is left blank is that of the connection string.
func (f Fields) Login(ofString Login) Login {
	return Login{
		User: cmp.Or(strings.TrimSpace(f.User), ofString.User), Password: cmp.Or(f.Password, ofString.Password),
		PasswordEnv: strings.TrimSpace(f.PasswordEnv), PasswordRef: strings.TrimSpace(f.PasswordRef),
		SSHUser: strings.TrimSpace(f.SSHUser), SSHPassword: f.SSHPassword, SSHPassphrase: f.SSHPassphrase,
	}
}

// Fields returns the target as it would be typed.
func (t Target) Fields() Fields {
	port := func(number int) string {
		if number == 0 {
			return ""
		}
		return strconv.Itoa(number)
	}
	if t.Instance != "" {
		t.Host += `\` + t.Instance
	}
	return Fields{
		Engine: string(t.Engine), Host: t.Host, Port: port(t.Port), Database: t.Database, SearchPath: t.SearchPath,
		SSLMode: string(t.TLS.Mode), CAFile: t.TLS.CAFile, CertFile: t.TLS.CertFile, KeyFile: t.TLS.KeyFile,
		SSHHost: t.SSH.Host, SSHPort: port(t.SSH.Port), SSHAuth: t.SSH.Auth,
		SSHKeyPath: t.SSH.KeyPath, SSHProxyJump: t.SSH.ProxyJump,
	}
}

// Target is the part of Resolve that reads the address and TLS, and fills in their defaults. No message repeats a
// field, which may hold part of a password when a connection string was cut in the wrong place.
func (f Fields) Target(workspace string) (Target, error) {
	engine := EngineNamed(f.Engine)
	if engine == "" {
		return Target{}, errUnknownEngine()
	}
	host, database := strings.TrimSpace(f.Host), strings.TrimSpace(f.Database)
	if strings.ContainsFunc(host+database, unicode.IsControl) {
		return Target{}, fault.New(fault.InvalidInput,
			"the host or the database name holds a line break or a control character. Remove it.")
	}
	if engine.IsFile() {
		return engine.fileTarget(cmp.Or(host, database), workspace)
	}

	target, err := parseAddress(engine, host)
	if err != nil {
		return Target{}, err
	}
	port, err := parsePort(f.Port)
	if err != nil {
		return Target{}, err
	}
	if port != 0 && target.Port != 0 && port != target.Port {
		return Target{}, fault.New(fault.InvalidInput,
			"two different ports are given, one of them with the host. Remove one.")
	}
	target.Port, target.Database = cmp.Or(target.Port, port), database
	if target.Instance == "" {
		target.Port = cmp.Or(target.Port, engine.Traits().DefaultPort)
	}
	if target.TLS, err = f.tls(workspace); err != nil {
		return Target{}, err
	}
	return target, nil
}

func (f Fields) tls(workspace string) (TLS, error) {
	mode, err := modeNamed(f.SSLMode)
	if err != nil || mode == TLSDisable {
		return TLS{Mode: mode}, err
	}
	file := func(path string) string {
		if path = strings.TrimSpace(path); path == "" {
			return ""
		}
		return Absolute(path, workspace)
	}
	settings := TLS{Mode: mode, CAFile: file(f.CAFile), CertFile: file(f.CertFile), KeyFile: file(f.KeyFile)}
	if (settings.CertFile == "") != (settings.KeyFile == "") {
		return TLS{}, fault.New(fault.InvalidInput,
			"a client certificate needs both its certificate file and its key file. Give both, or neither.")
	}
	// Whoever names a certificate does not mean to fall back to plain text.
	switch {
	case mode == TLSPrefer && settings.CAFile != "":
		settings.Mode = TLSVerifyCA
	case mode == TLSPrefer && settings.CertFile != "":
		settings.Mode = TLSRequire
	}
	return settings, nil
}
