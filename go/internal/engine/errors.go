package engine

import (
	"crypto/x509"
	"errors"
	"fmt"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

// Rejected wraps a server's answer to a statement.
func Rejected(code fault.Code, message string) error {
	return quoting(code, "", strings.TrimSuffix(message, "."), ".")
}

// RejectedWithStep wraps a server's answer that correcting the SQL would not change, with the next step that would.
func RejectedWithStep(code fault.Code, message, nextStep string) error {
	return quoting(code, "", strings.TrimSuffix(message, "."), ". "+nextStep)
}

// Next steps that fit every engine.
const (
	AskForPermission = "The account lacks a permission, which only the database's administrator can grant."
	TryAgain         = "It collided with another transaction, and may succeed if it is sent again."
	WaitForLock      = "Another session holds a lock that this needs. Try again when its transaction has ended."
)

// Lost reports a session that broke off.
func Lost(err error) error {
	return quoting(fault.SourceUnreachable, "the connection was lost (", fmt.Sprint(err), ").")
}

func quoting(code fault.Code, before, quoted, after string) error {
	return &fault.Error{Code: code, Message: before + quoted + after, Quoted: quoted}
}

// Unreachable reports a failure to get an answer from the database.
func Unreachable(target source.Target, err error) error {
	return CannotConnect(fault.LayerNetwork, target, err, "Check that the server is running, and the host and the port.")
}

// CannotConnect reports a session that was not opened, quoting the cause.
func CannotConnect(layer fault.Layer, target source.Target, cause error, nextStep string) error {
	return fault.At(layer, quoting(fault.SourceUnreachable, "cannot connect to "+target.String()+" (", cause.Error(), "). "+nextStep))
}

func handshakeFailed(target source.Target, err error) error {
	nextStep := "Check that the server offers TLS 1.2 or later on this port and, if it is verified, that sslrootcert is its CA and the host is a name in its certificate."
	if _, wrongName := errors.AsType[x509.HostnameError](err); wrongName {
		nextStep = "Connect by a name that the server's certificate lists, or set sslmode to verify-ca."
	} else if _, wrongSigner := errors.AsType[x509.UnknownAuthorityError](err); wrongSigner {
		nextStep = "Give the CA that signed the server's certificate as sslrootcert."
	}
	return CannotConnect(fault.LayerTLS, target, err, nextStep)
}

func certificateRefused(target source.Target, err error) error {
	return CannotConnect(fault.LayerTLS, target, err, "The server asked for a client certificate: give one that it trusts as sslcert and sslkey.")
}

// TurnedAway reports a server that will not take the session for a reason of its own, such as being full.
func TurnedAway(target source.Target, reason error) error {
	return CannotConnect(fault.LayerDatabaseLogin, target, reason, "The server was reached but took no session. Try again later, or ask its administrator.")
}

// OptionRefused reports a setting from the connection string that the server does not take.
func OptionRefused(target source.Target, rejection error) error {
	return quoting(fault.InvalidInput, target.String()+" does not take an option of the connection string: ",
		fault.From(rejection).Quoted, ". Correct or remove the option, and add the connection again.")
}

// LoginRefused leaves out the server's words, which name the account.
func LoginRefused(target source.Target) error {
	return fault.At(fault.LayerDatabaseLogin, fault.New(fault.AuthFailed,
		"%s refused the login: the account or the password is wrong, or the account may not connect from here, or only with TLS or a client certificate.", target))
}

// NoSuchDatabase reports a database that is missing or closed to the account.
func NoSuchDatabase(target source.Target) error {
	return fault.At(fault.LayerDatabaseName, fault.New(fault.UnknownDatabase,
		"%s does not exist, or the account may not use it. Check the database's name.", target))
}
