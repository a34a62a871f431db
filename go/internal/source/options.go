package source

import "slices"

// meaning is what an option says, whichever driver's word it uses.
type meaning int

const (
	unknown meaning = iota
	refused

	hostName
	portNumber
	socketPath
	instanceName
	databaseName
	userName
	passwordText
	domainName
	authMethod
	integratedLogin
	applicationIntent
	searchPath
	schemaName
	serverOptions
	odbcString
	driverName
	fileMode

	sslMode
	sslSwitch
	useSSL
	requireSSL
	encryptSwitch
	trustServer
	verifyChainSwitch
	verifyHostSwitch
	sslAccept
	sslFactory
	channelBinding
	tlsVersions
	caFile
	certFile
	keyFile
)

// optionRule gives keys, as Normalize spells them, a meaning or a reason to be refused.
type optionRule struct {
	meaning meaning
	keys    string
	// refusal applies to every value but the harmless ones.
	refusal  error
	harmless string
}

// optionRules is every option that says where a string leads and how to log in. OptionReader reads the rest.
var optionRules = []optionRule{
	{meaning: hostName, keys: "host server servername datasource address addr networkaddress filename"},
	{meaning: portNumber, keys: "port portnumber"},
	{meaning: socketPath, keys: "socket unixsocket socketpath localsocket junixsocketfile"},
	{meaning: instanceName, keys: "instance instancename"},
	{meaning: databaseName, keys: "database databasename dbname db initialcatalog"},
	{meaning: userName, keys: "user username userid uid"},
	{meaning: passwordText, keys: "password pwd passwd psw"},
	{meaning: domainName, keys: "domain"},
	{meaning: integratedLogin, keys: "integratedsecurity trustedconnection"},
	{meaning: applicationIntent, keys: "applicationintent"},
	{meaning: searchPath, keys: "searchpath currentschema"},
	{meaning: schemaName, keys: "schema"},
	{meaning: serverOptions, keys: "options"},
	{meaning: odbcString, keys: "odbcconnect"},
	{meaning: driverName, keys: "driver provider"},
	{meaning: fileMode, keys: "mode"},

	{meaning: sslMode, keys: "sslmode"},
	{meaning: sslSwitch, keys: "ssl tls"},
	{meaning: useSSL, keys: "usessl"},
	{meaning: requireSSL, keys: "requiressl"},
	{meaning: encryptSwitch, keys: "encrypt"},
	{meaning: trustServer, keys: "trustservercertificate"},
	{meaning: verifyChainSwitch, keys: "verifyservercertificate sslverifycert"},
	{meaning: verifyHostSwitch, keys: `sslverifyidentity sslcheckhostname sslverifyservercert sslverify
		sslrejectunauthorized`},
	{meaning: sslAccept, keys: "sslaccept"},
	{meaning: channelBinding, keys: "channelbinding"},
	{meaning: tlsVersions, keys: `sslminprotocolversion tlsmin tlsversion tlsversions enabledtlsprotocols
		enabledsslprotocolsuites sslprotocol`},
	{meaning: caFile, keys: `sslrootcert sslca rootcertificate cacertificatefile serversslcert certificate
		servercertificate trustservercertificateca`},
	{meaning: certFile, keys: "sslcert sslcertificate"},
	{meaning: keyFile, keys: "sslkey"},

	{authMethod, "authentication authenticationscheme authenticator fedauth accesstoken credentialtype",
		invalid("the string logs in through Azure AD, Kerberos or a token, which is not supported. " +
			"Use a database account, or DOMAIN\\user with a password."),
		"sqlpassword notspecified nativeauthentication ntlm default"},
	{sslFactory, "sslfactory",
		invalid("the string checks certificates with a Java class. Give sslmode and a PEM file as sslrootcert instead."),
		"orgpostgresqlsslnonvalidatingfactory orgpostgresqlssldefaultjavasslfactory orgpostgresqlssllibpqfactory"},
	{refused, "failoverpartner", errSeveralHosts, ""},
	{refused, "pipe pipename namedpipe sharedmemoryname", ErrLocalOnly, "false"},
	{refused, "protocol connectionprotocol", ErrLocalOnly, "tcp socket sockets unix unixsocket 3"},
	{refused, "hostaddr",
		invalid("hostaddr sends the connection to another address than the host's. Give that address as the host."), ""},
	{refused, "attachdbfilename initialfilename",
		invalid("the string attaches a database file. Attach it on the server and give the database's name."), ""},
	{refused, "service passfile readdefaultfile readdefaultgroup",
		invalid("the string takes settings from a service, password or option file, and those are never read. " +
			"Put the host and the login in the string."), ""},
	{refused, "cloudsqlinstance socketfactory proxy socksproxyhost sshhostname cluster reference",
		invalid("the string reaches its server through a connector, a proxy or a routing option. " +
			"Give the server's own address, a socket or an SSH tunnel."),
		"orgnewsclubnetmysqlafunixdatabasesocketfactory"},
	{refused, "role sessionauthorization assumerole",
		invalid("the string switches to another role after logging in. Log in as that role."), ""},
	{refused, "gssencmode gssencryptionmode",
		invalid("the string requires Kerberos encryption, which is not supported. " +
			"Use sslmode instead."), "disable allow prefer"},
	{refused, "requireauth",
		invalid("the string limits the ways to log in, which cannot be enforced. " +
			"Remove that option and use sslmode=verify-full."), ""},
	{refused, `truststore keystore trustcertificatekeystoreurl clientcertificatekeystoreurl sslidentity
		certificatefile certificatethumbprint sslcapath sslpassword`,
		invalid("the string takes certificates from a key store, a folder or an encrypted key. " +
			"Give plain PEM files as sslrootcert, sslcert and sslkey."), ""},
	{refused, "sslcrl sslcrldir sslcrlpath checkcertificaterevocation",
		invalid("the string asks for a check of revoked certificates, which is not supported. " +
			"Remove that option to connect without it."), "false"},
}

// ruleFor returns a rule whose meaning is unknown if there is none.
func ruleFor(key string) optionRule {
	key = Normalize(key)
	if i := slices.IndexFunc(optionRules, func(rule optionRule) bool { return Listed(rule.keys, key) }); i >= 0 {
		return optionRules[i]
	}
	return optionRule{}
}

func meaningOf(key string) meaning { return ruleFor(key).meaning }

// valueOf returns the first value that has the meaning.
func valueOf(options []Option, wanted meaning) string {
	for _, o := range options {
		if o.Value != "" && meaningOf(o.Key) == wanted {
			return o.Value
		}
	}
	return ""
}
