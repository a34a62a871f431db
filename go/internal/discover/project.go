package discover

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

const (
	maxFileBytes  = 512 << 10
	maxTotalBytes = 32 << 20
	maxProblems   = 100
)

var errNotRegular = errors.New("not a regular file")

// project is one search of a workspace. Every file is opened through root,
// which refuses a path or a link that leaves the workspace.
type project struct {
	workspace string
	root      *os.Root
	bytesRead int
	// done ends a scan early.
	done <-chan struct{}
	// Files that others inherit from are parsed once.
	dotenvs                  cache[[]assignment]
	composeEnvs, miseConfigs cache[variables]
	springs                  cache[[]springDocument]
	mise                     variables
	// These are by folder.
	listings        cache[[]fs.DirEntry]
	dependencyLists cache[dependencies]
	loadedLayers    cache[layers]
	servers         cache[[]source.Target]
	engineLists     cache[[]source.Engine]
	// muted is what silent returns.
	muted *project

	found     []ranked
	problems  []Problem
	truncated bool
}

// cache keeps values by a path. Its zero value is ready for use.
type cache[T any] map[string]T

func (c *cache[T]) get(key string, compute func() T) T {
	value, known := (*c)[key]
	if !known {
		if value = compute(); *c == nil {
			*c = cache[T]{}
		}
		(*c)[key] = value
	}
	return value
}

// search returns what look finds in a workspace.
func search(workspace string, look func(*project)) Result {
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return Result{Problems: []Problem{{File: workspace, Cause: phrase.New("it is not a folder that can be read.")}}}
	}
	defer root.Close()
	p := &project{workspace: workspace, root: root}
	look(p)
	for i, problem := range p.problems {
		p.problems[i].IsPartial = slices.ContainsFunc(p.found, func(r ranked) bool { return r.File == problem.File })
	}
	result := Result{Candidates: atMost(p, maxCandidates, merge(p.found)), Problems: p.problems}
	result.Truncated = p.truncated
	slices.SortStableFunc(result.Problems, func(a, b Problem) int { return strings.Compare(a.File, b.File) })
	return result.withGuesses()
}

// silent returns the project for reading files as evidence. What it finds and reports stays out of the result.
func (p *project) silent() *project {
	if p.muted == nil {
		p.muted = &project{workspace: p.workspace, root: p.root, done: p.done}
		p.muted.muted = p.muted
	}
	return p.muted
}

// reportSilenced reports why a file that was read as evidence gave none.
func (p *project) reportSilenced(file string) {
	problems := p.silent().problems
	if i := slices.IndexFunc(problems, func(problem Problem) bool { return problem.File == file }); i >= 0 {
		p.addProblem(problems[i])
	}
}

// atMost cuts a list, and has the result say so.
func atMost[T any](p *project, limit int, list []T) []T {
	if len(list) > limit {
		p.truncated = true
		return list[:limit]
	}
	return list
}

// mustStop reports whether the time or the bytes are used up, and has the result say so.
func (p *project) mustStop() bool {
	select {
	case <-p.done:
	default:
		if p.bytesRead+p.silent().bytesRead <= maxTotalBytes {
			return false
		}
	}
	p.truncated = true
	return true
}

// report names a file that could not be used. The cause must repeat nothing of its content.
func (p *project) report(file, format string, fields ...any) {
	p.addProblem(Problem{File: file, Cause: phrase.New(format, fields...)})
}

func (p *project) addProblem(problem Problem) {
	isSame := func(known Problem) bool {
		return known.File == problem.File && known.Cause.String() == problem.Cause.String()
	}
	if !slices.ContainsFunc(p.problems, isSame) {
		p.problems = atMost(p, maxProblems, append(p.problems, problem))
	}
}

func (p *project) has(file string) bool {
	info, err := p.root.Stat(file)
	return err == nil && info.Mode().IsRegular()
}

// text returns a file as UTF-8 with Unix line ends. It is empty for a file that
// is absent, and for one that cannot be read, which it reports.
func (p *project) text(file string) string {
	data, err := p.head(file, maxFileBytes+1)
	p.bytesRead += len(data)
	if err == nil && len(data) > maxFileBytes {
		p.report(file, "the file is larger than 512 KiB, so it was not read.")
		return ""
	}
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	}
	switch {
	case err == nil && slices.Contains(data, 0):
		p.report(file, "the file is not text. Save it as UTF-8.")
	case err == nil:
		return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.EISDIR):
	case errors.Is(err, errNotRegular):
		p.report(file, "it is a pipe, a socket or a device, so it was not read.")
	case errors.Is(err, fs.ErrPermission):
		p.report(file, "there is no permission to read the file.")
	default:
		p.report(file, "the file cannot be read. A link is followed only if it is relative and "+
			"stays inside the workspace.")
	}
	return ""
}

// head returns the start of a regular file.
func (p *project) head(file string, limit int64) ([]byte, error) {
	// Some secret managers serve .env through a pipe, and would prompt the user as soon as it is opened.
	switch info, err := p.root.Stat(file); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, syscall.EISDIR
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	}
	opened, err := p.open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return io.ReadAll(io.LimitReader(opened, limit))
}

// open does not wait for a writer if the name has become a pipe since it was checked, which would hang the call
// beyond any timeout. The flag costs no time that can be measured.
func (p *project) open(name string) (*os.File, error) {
	return p.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
