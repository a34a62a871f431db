package source

import (
	"cmp"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/fault"
)

// Engine names a kind of database, as it is stored and shown. Other code asks its Traits, and never which one it is.
//
// The engines are known only to a program that imports engine/all, as package app does. A test that reads a connection
// string or asks for traits needs this line in one file of its folder. If that makes an import cycle, put the line in a
// file whose package name ends in _test:
//
//	import _ "dsh-dbhub-live/internal/engine/all"
type Engine string

// The names of the built-in engines.
const (
	Postgres  Engine = "postgres"
	MySQL     Engine = "mysql"
	MariaDB   Engine = "mariadb"
	SQLite    Engine = "sqlite"
	SQLServer Engine = "sqlserver"
)

// Traits is the part of an engine's descriptor that needs no session: what it is called, and what a connection to it
// consists of. The whole is engine.Descriptor. A list that is a string holds lower-case words, with spaces between.
type Traits struct {
	Engine Engine
	// Title is the name that its makers write, such as PostgreSQL.
	Title string
	// Aliases are its other names: as a type, a URL's scheme, or a word in the name of an adapter or a variable.
	Aliases string
	// VariantOf is the engine whose protocol, drivers and URLs this one shares, if any.
	VariantOf Engine

	// IsFile means that a database is a file, with no host, port, login, TLS or tunnel.
	IsFile      bool
	DefaultPort int
	// DefaultsToLocalUser means that a login without an account is made as LocalUser.
	DefaultsToLocalUser bool
	// HasSocket means that a server may be reached through a Unix socket. Where SocketPrefix is set, the host is the
	// socket's folder, and the socket's name is that prefix and the port.
	HasSocket    bool
	SocketPrefix string
	// These say whether Target's SearchPath, its Instance and ReadIntent, and Options' Charset and Collation apply.
	HasSearchPath, HasInstances, HasCharset bool

	// Strings is what is particular to its connection strings.
	Strings Strings

	// Packages are the words, besides its names, that mark one of its drivers in a list of dependencies.
	Packages string
	// IsUsualPort, if set, knows the ports that second servers and poolers tend to have.
	IsUsualPort func(port string) bool
	// Image has no names if the engine does not run in a container.
	Image Image
}

// Strings is how an engine's connection strings differ from a plain URL or list of properties. Every field is optional.
// Keys are spelled as Normalize gives them.
type Strings struct {
	// These tell the engine of a string that does not name it: words in an ODBC driver's name, keys that in practice
	// only its strings have, endings of its files' names, and a test of the address in lower case.
	Drivers, OwnKeys, Extensions string
	IsOwnAddress                 func(host, port, whole string) bool
	// HasUsualKeys is the weakest evidence, and counts only if no engine's OwnKeys are there.
	HasUsualKeys func(options []Option) bool

	// The forms that it takes: libpq's key=value with spaces between and its options=-c name=value;
	// Go's user:password@tcp(host)/database; and scheme://host;key=value.
	TakesLibpq, TakesGoDSN, TakesPropertyURL bool
	// CleanAddress rewrites an address in the engine's own notation as a host with its instance and its port.
	CleanAddress func(address string) (string, error)
	// DefaultHost is where a string leads that has a database and no host. The port may be empty.
	DefaultHost func(port string) string
	// SwitchOnlyEncrypts means that useSSL=true and Encrypt=true do not ask for the certificate to be checked.
	SwitchOnlyEncrypts bool
	// SSLAcceptOnlyChecks means that Prisma's sslaccept does not by itself turn TLS on.
	SSLAcceptOnlyChecks bool

	// ReadOptions reads what the options say of a session. It calls Read once.
	ReadOptions func(*OptionReader)
	// Settings are the keys that ReadOptions may honour, with or without underscores, and SQLKeys those that hold SQL.
	Settings, SQLKeys string
}

// Image is how an engine's container images are set up.
type Image struct {
	// Names are the last parts of the images' names.
	Names []string
	// Admin is the administrator's account.
	Admin string
	// These name variables of the container, in the official image's spelling first, and then in Bitnami's.
	Port, Database, User, Password, AdminPassword []string
	// DatabaseDefaultsToUser means that without a variable for it, the database is named after the account.
	DatabaseDefaultsToUser bool
}

var registered []Traits

// Register is called by engine.Register, and by nothing else.
func Register(traits Traits) { registered = append(registered, traits) }

// Engines returns the traits of every engine, in the order in which they are offered to the user.
func Engines() []Traits {
	if registered == nil {
		panic("no engine is registered: import dsh-dbhub-live/internal/engine/all")
	}
	return registered
}

// EngineNamed returns the engine that has a name or an alias, in either case, or "" if none has.
func EngineNamed(name string) Engine {
	name = strings.ToLower(strings.TrimSpace(name))
	return EngineWith(func(t Traits) bool { return string(t.Engine) == name || Listed(t.Aliases, name) })
}

// EngineWith returns the first engine whose traits match, or "".
func EngineWith(matches func(Traits) bool) Engine {
	if i := slices.IndexFunc(Engines(), matches); i >= 0 {
		return registered[i].Engine
	}
	return ""
}

// Traits returns the zero value for an unknown engine.
func (e Engine) Traits() Traits {
	if i := slices.IndexFunc(Engines(), func(t Traits) bool { return t.Engine == e }); i >= 0 {
		return registered[i]
	}
	return Traits{}
}

// IsFile reports whether the engine's databases are files.
func (e Engine) IsFile() bool { return e.Traits().IsFile }

// Protocol is the same for engines that share drivers and URLs.
func (e Engine) Protocol() Engine { return cmp.Or(e.Traits().VariantOf, e) }

func errUnknownEngine() error {
	var names []string
	for _, traits := range Engines() {
		names = append(names, string(traits.Engine))
	}
	last := len(names) - 1
	return invalid("the database type is missing or unknown. Use %s or %s.", strings.Join(names[:last], ", "), names[last])
}

func invalid(format string, fields ...any) error {
	return fault.New(fault.InvalidInput, format, fields...)
}
