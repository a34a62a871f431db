package engine

import (
	"fmt"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

// Rejected wraps a server's answer to a statement.
func Rejected(code fault.Code, message string) error {
	return quoting(code, "", strings.TrimSuffix(message, "."), ".")
}

// Lost reports a session that broke off.
func Lost(err error) error {
	return quoting(fault.SourceUnreachable, "the connection was lost (", fmt.Sprint(err), ").")
}

// Unreachable reports a failure to get as far as the login.
func Unreachable(target source.Target, err error) error {
	return quoting(fault.SourceUnreachable, "cannot connect to "+target.String()+" (", err.Error(),
		"). Check that the server is running, and the host, port and TLS settings.")
}

func quoting(code fault.Code, before, quoted, after string) error {
	return &fault.Error{Code: code, Message: before + quoted + after, Quoted: quoted}
}

// LoginRefused leaves out the server's words, which name the account.
func LoginRefused(target source.Target) error {
	return fault.New(fault.AuthFailed, "%s refused the login: the account or the password is wrong, or may not connect from here.", target)
}

// NoSuchDatabase reports a database that is missing or closed to the account.
func NoSuchDatabase(target source.Target) error {
	return fault.New(fault.UnknownDatabase, "%s does not exist, or the account may not use it. Check the database's name.", target)
}
