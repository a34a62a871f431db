package source

import (
	"slices"
	"strings"
)

// option is a key and its value, whichever form of string they came from.
type option struct{ key, value string }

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

// optionRule gives keys, as normalize spells them, a meaning or a reason to be refused.
type optionRule struct {
	meaning meaning
	keys    string
	// refusal applies to every value but the harmless ones.
	refusal, harmless string
}

// optionRules is every option that says where a string leads and how to log in. sessionReader reads the rest.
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
	{meaning: verifyHostSwitch, keys: "sslverifyidentity sslcheckhostname sslverifyservercert sslverify sslrejectunauthorized"},
	{meaning: sslAccept, keys: "sslaccept"},
	{meaning: channelBinding, keys: "channelbinding"},
	{meaning: tlsVersions, keys: "sslminprotocolversion tlsmin tlsversion tlsversions enabledtlsprotocols enabledsslprotocolsuites sslprotocol"},
	{meaning: caFile, keys: "sslrootcert sslca rootcertificate cacertificatefile serversslcert certificate servercertificate trustservercertificateca"},
	{meaning: certFile, keys: "sslcert sslcertificate"},
	{meaning: keyFile, keys: "sslkey"},

	{authMethod, "authentication authenticationscheme authenticator fedauth accesstoken credentialtype",
		"the string logs in through Azure AD, Kerberos or a token, which is not supported. Use a database account, or DOMAIN\\user with a password.",
		"sqlpassword notspecified nativeauthentication ntlm default"},
	{sslFactory, "sslfactory",
		"the string checks certificates with a Java class. Give sslmode and a PEM file as sslrootcert instead.",
		"orgpostgresqlsslnonvalidatingfactory orgpostgresqlssldefaultjavasslfactory orgpostgresqlssllibpqfactory"},
	{refused, "failoverpartner", severalHosts, ""},
	{refused, "pipe pipename namedpipe sharedmemoryname", localOnly, "false"},
	{refused, "protocol connectionprotocol", localOnly, "tcp socket sockets unix unixsocket 3"},
	{refused, "hostaddr", "hostaddr sends the connection to another address than the host's. Give that address as the host.", ""},
	{refused, "attachdbfilename initialfilename", "the string attaches a database file. Attach it on the server and give the database's name.", ""},
	{refused, "service passfile readdefaultfile readdefaultgroup",
		"the string takes settings from a service, password or option file, and those are never read. Put the host and the login in the string.", ""},
	{refused, "cloudsqlinstance socketfactory proxy socksproxyhost sshhostname cluster reference",
		"the string reaches its server through a connector, a proxy or a routing option. Give the server's own address, a socket or an SSH tunnel.",
		"orgnewsclubnetmysqlafunixdatabasesocketfactory"},
	{refused, "role sessionauthorization assumerole", "the string switches to another role after logging in. Log in as that role.", ""},
	{refused, "gssencmode gssencryptionmode", "the string requires Kerberos encryption, which is not supported. Use sslmode instead.", "disable allow prefer"},
	{refused, "requireauth", "the string limits the ways to log in, which cannot be enforced. Remove that option and use sslmode=verify-full.", ""},
	{refused, "truststore keystore trustcertificatekeystoreurl clientcertificatekeystoreurl sslidentity certificatefile certificatethumbprint sslcapath sslpassword",
		"the string takes certificates from a key store, a folder or an encrypted key. Give plain PEM files as sslrootcert, sslcert and sslkey.", ""},
	{refused, "sslcrl sslcrldir sslcrlpath checkcertificaterevocation",
		"the string asks for a check of revoked certificates, which is not supported. Remove that option to connect without it.", "false"},
}

// ruleFor returns a rule whose meaning is unknown if there is none.
func ruleFor(key string) optionRule {
	key = normalize(key)
	if i := slices.IndexFunc(optionRules, func(rule optionRule) bool { return listed(rule.keys, key) }); i >= 0 {
		return optionRules[i]
	}
	return optionRule{}
}

func meaningOf(key string) meaning { return ruleFor(key).meaning }

// valueOf returns the first value that has the meaning.
func valueOf(options []option, wanted meaning) string {
	for _, o := range options {
		if o.value != "" && meaningOf(o.key) == wanted {
			return o.value
		}
	}
	return ""
}

// normalize makes one word of "SSL Mode", "ssl-mode" and "sslMode".
func normalize(word string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _-.[]", r) {
			return -1
		}
		return r
	}, strings.ToLower(word))
}
