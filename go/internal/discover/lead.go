package discover

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

const maxLeadsPerFile = 100

var (
	errUnfilled    = errors.New("a connection's host, port or database is a placeholder that the project's own files do not fill. Give it a value in .env, or add the connection yourself.")
	errRunTogether = errors.New("a database name holds other settings. Put each setting on a line of its own.")
)

// lead is a connection as a file spells it, not yet checked.
type lead struct {
	file, name string
	rank       rank
	// dir is where a relative path starts, within the workspace.
	dir string
	// url is a connection string of any form. With one, only the engine is taken from fields.
	url    string
	fields source.Fields
	// user and password stand in for what url leaves out.
	user, password string
}

// follow turns each lead into a candidate or a problem.
func (p *project) follow(leads ...lead) {
	for _, found := range atMost(p, maxLeadsPerFile, leads) {
		target, login, err := found.resolve(p.workspace)
		if err != nil {
			p.report(found.file, fault.From(err).Message)
			continue
		}
		candidate := Candidate{File: found.file, Name: found.name, Target: target, Login: login}
		p.found = append(p.found, ranked{candidate, max(found.rank, rankOfPath(found.file))})
	}
}

func (l lead) resolve(workspace string) (source.Target, source.Login, error) {
	target, login, err := l.parse(filepath.Join(workspace, l.dir))
	switch {
	case isUnfilled(fmt.Sprintf("%#v", target)), err != nil && isUnfilled(l.url+l.fields.Host+l.fields.Port+l.fields.Engine):
		err = errUnfilled
	case strings.Contains(filepath.Base(target.Database), "="):
		// As in DB_NAME=shop DB_PASSWORD=x, which would show the password.
		err = errRunTogether
	}
	if login.User == "" || login.User == l.user {
		login.User, login.Password = l.user, cmp.Or(login.Password, l.password)
	}
	if target.Engine == source.SQLite {
		return target, source.Login{}, err
	}
	return target, source.Login{User: filled(login.User), Password: filled(login.Password)}, err
}

func (l lead) parse(dir string) (source.Target, source.Login, error) {
	if l.url != "" {
		return source.Parse(l.url, dir)
	}
	target, err := l.fields.Target(dir)
	return target, source.Login{}, err
}
