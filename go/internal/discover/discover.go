// Package discover finds the connections that a project's own files describe.
//
// The model can write those files. So nothing here reads the process's
// environment on their behalf, opens a file outside the workspace, or dials.
package discover

import (
	"context"
	"path"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

// Candidate is a connection that was found. Only Login is secret.
type Candidate struct {
	// File is relative to the workspace, with forward slashes.
	File string
	// Name is the key, profile, service or data source within the file.
	Name   string
	Target source.Target
	Login  source.Login
	// LacksPassword means that the password is a placeholder that the project does not fill.
	LacksPassword bool
	// isGuess means that nothing in the project states the engine.
	isGuess bool
}

// Problem is a file, or a connection in it, that could not be used.
type Problem struct {
	File string
	// Cause repeats nothing of the file's content, which may be a password.
	Cause phrase.Phrase
	// IsPartial means that another connection in the file can be used.
	IsPartial bool
}

// Result lists the likeliest candidate first.
type Result struct {
	Candidates []Candidate
	Problems   []Problem
	// Guesses name the candidates whose engine the project does not state.
	Guesses []phrase.Phrase
	// Truncated says that a limit or the caller ended the search early.
	Truncated bool
}

func (r Result) withGuesses() Result {
	r.Guesses = nil
	for _, candidate := range r.Candidates {
		if candidate.isGuess {
			r.Guesses = append(r.Guesses, phrase.New(
				"Nothing in the project states the engine of %s in %q, so it is a guess.",
				candidate.Target.String(), candidate.File))
		}
	}
	return r
}

// Automatic gives at most one candidate, from the literal [env] values of mise's
// config and the root's .env files. It runs no program.
func Automatic(workspace string) Result {
	result := search(workspace, func(p *project) {
		for _, found := range slices.Concat(miseSpecs(p), p.specsInUse(".")) {
			if found.isMain() {
				p.add(found)
			}
		}
		p.reportUnloaded()
		if len(p.found) > 0 {
			// A manifest that cannot be read may have named another loader or driver.
			p.reportSilenced("package.json")
			p.reportSilenced("composer.json")
		}
	})
	result.Candidates = result.Candidates[:min(1, len(result.Candidates))]
	return result.withGuesses()
}

// Scan looks through the project. It needs the user's consent.
func Scan(ctx context.Context, workspace string) Result {
	ctx, cancel := context.WithTimeout(ctx, scanLimit)
	defer cancel()
	return search(workspace, func(p *project) {
		p.done = ctx.Done()
		p.add(miseSpecs(p)...)
		var headers headerCheck
		p.walk(func(file string) {
			read := readerFor(strings.ToLower(path.Base(file)))
			if read == nil {
				read = headers.specs
			}
			p.add(read(p, file)...)
		})
	})
}

// reader finds the connections in one kind of file. It reports a broken file to the project.
type reader func(p *project, file string) []spec

func readerFor(name string) reader {
	extension := path.Ext(name)
	isYAML := extension == ".yml" || extension == ".yaml"
	startsWith := func(prefixes ...string) bool { return hasAnyPrefix(name, prefixes...) }
	switch {
	case extension == ".env", startsWith(".env"):
		return dotenvSpecs
	case startsWith("application", "bootstrap") && (isYAML || extension == ".properties"),
		startsWith("jdbc", "db", "database", "datasource", "druid") && extension == ".properties":
		return springSpecs
	case startsWith("compose", "docker-compose") && isYAML:
		return composeSpecs
	case startsWith("database.") && isYAML:
		return railsSpecs
	case startsWith("appsettings") && extension == ".json":
		return appsettingsSpecs
	case extension == ".prisma":
		return prismaSpecs
	}
	return nil
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
