package engine

import (
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

const maxMessageBytes = 2000

// Rejected wraps a server's answer to a statement.
func Rejected(code fault.Code, message string) error {
	return fault.New(code, "%s.", strings.TrimSuffix(statement.Shorten(message, maxMessageBytes), "."))
}

// Lost reports a session that broke off.
func Lost(err error) error {
	return fault.New(fault.SourceUnreachable, "the connection was lost (%v).", err)
}

// Unreachable reports a failure to get as far as the login.
func Unreachable(target source.Target, err error) error {
	return fault.New(fault.SourceUnreachable, "cannot connect to %s (%v). Check that the server is running, and the host, port and TLS settings.", target, err)
}

// LoginRefused leaves out the server's words, which name the account.
func LoginRefused(target source.Target) error {
	return fault.New(fault.AuthFailed, "%s refused the login: the account or the password is wrong, or may not connect from here.", target)
}

// NoSuchDatabase reports a database that is missing or closed to the account.
func NoSuchDatabase(target source.Target) error {
	return fault.New(fault.UnknownDatabase, "%s does not exist, or the account may not use it. Check the database's name.", target)
}
