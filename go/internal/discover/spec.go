package discover

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

const (
	maxSpecsPerFile = 100
	maxNameBytes    = 100
)

// spec is a connection as a file spells it, not yet checked.
type spec struct {
	file, name string
	rank       rank
	// dir is where a relative path starts, within the workspace.
	dir string
	// url is a connection string of any form. With one, only the engine is taken from fields.
	url    string
	fields source.Fields
	// user and password stand in for what url leaves out.
	user, password string
	// options are as the driver would take them in its connection string. The driver is a URL's scheme.
	options options
	driver  string
	// isVariable means that the application's configuration may say more about it.
	isVariable bool
	// isGuess means that nothing states the engine in fields.
	isGuess bool
	// err says why the connection cannot be used, if its reader already knows.
	err error
}

func (s spec) isMain() bool { return slices.Contains(mainVariables, s.name) }

// add turns each spec into a candidate or a problem.
func (p *project) add(specs ...spec) {
	for _, found := range atMost(p, maxSpecsPerFile, specs) {
		target, login, err := found.parse(filepath.Join(p.workspace, found.dir))
		if err == nil && found.isVariable {
			target = p.withConfigured(found.dir, target)
		}
		switch {
		case found.rank == overridden && (err != nil || isUnfilled(fmt.Sprintf("%#v", target))):
		case isUnfilled(fmt.Sprintf("%#v", target)), err != nil && isUnfilled(fmt.Sprint(found.url, found.fields)):
			p.report(found.file, "a connection's host, port or database is a placeholder that the project's own files "+
				"do not fill. Give it a value in .env, or add the connection yourself.")
		case err != nil:
			p.addProblem(Problem{File: found.file, Cause: fault.From(err).Text})
		case strings.ContainsRune(found.url+found.user+found.password+target.Database, unicode.ReplacementChar):
			p.report(found.file, "a connection has characters that are not UTF-8. Save the file as UTF-8.")
		case strings.Contains(filepath.Base(target.Database), "="):
			// As in DB_NAME=shop DB_PASSWORD=x, which would show the password.
			p.report(found.file, "a database name holds other settings. Put each setting on a line of its own.")
		default:
			candidate := Candidate{File: found.file, Name: label(found.name), Target: target, isGuess: found.isGuess}
			if !target.Engine.IsFile() {
				candidate.Login, candidate.LacksPassword = found.complete(login)
			}
			if isSample(found.file) {
				found.rank = sample
			}
			p.found = append(p.found, ranked{candidate, found.rank})
		}
	}
}

// complete adds the keys beside a URL to its login, unless they are another account's.
func (s spec) complete(login source.Login) (_ source.Login, lacksPassword bool) {
	if login.User == "" || s.user == "" || login.User == s.user {
		login.User, login.Password = cmp.Or(login.User, s.user), cmp.Or(login.Password, s.password)
	}
	return source.Login{User: filled(login.User), Password: filled(login.Password)}, isUnfilled(login.Password)
}

func (s spec) parse(dir string) (source.Target, source.Login, error) {
	target, login, err := s.locate(dir)
	if err == nil {
		target, err = s.options.apply(target, s.driver)
	}
	return target, login, err
}

func (s spec) locate(dir string) (source.Target, source.Login, error) {
	if s.err != nil {
		return source.Target{}, source.Login{}, s.err
	}
	if s.url == "" {
		target, err := s.fields.Target(dir)
		return target, source.Login{}, err
	}
	// What the string shows of its engine outweighs what stands around it.
	target, login, err := source.Parse(s.url, dir)
	if err != nil && s.fields.Engine != "" && scheme(s.url) == "" {
		return source.ParseAs(source.Engine(s.fields.Engine), s.url, dir)
	}
	return target, login, err
}

// label keeps a name only if it looks like one, and not like a line that was cut in the wrong place.
func label(name string) string {
	if len(name) > maxNameBytes || strings.ContainsAny(name, "=:@") || strings.ContainsFunc(name, unicode.IsControl) {
		return ""
	}
	return name
}
