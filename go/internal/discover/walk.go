package discover

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"sort"
	"strings"
	"time"
)

const (
	scanLimit  = 10 * time.Second
	maxEntries = 250_000
	maxFolders = 25_000
	maxDepth   = 16
	// batch is how many entries of a folder are listed before others get their turn.
	batch = 1000
)

// folder is one that waits to be listed, or to be listed further.
type folder struct {
	path string
	// share is its part of the search, split evenly among its subfolders. The largest
	// share goes first, so a wide tree of assets waits for the narrow way to a config.
	share  float64
	opened *os.File
}

// walk visits the project's files until a limit is reached. It enters no linked folder.
func (p *project) walk(visit func(file string)) {
	waiting := queue{{path: ".", share: 1}}
	defer waiting.close()
	for entries, folders := 0, 0; len(waiting) > 0; folders++ {
		if p.mustStop() || entries >= maxEntries || folders >= maxFolders {
			p.truncated = true
			return
		}
		current := waiting.pop()
		listed, more := p.list(current)
		entries += len(listed)
		var subfolders []string
		for _, entry := range listed {
			switch name := entry.Name(); {
			case p.mustStop():
			case !entry.IsDir():
				visit(path.Join(current.path, name))
			case isSkipped(name):
			case strings.Count(current.path, "/")+1 >= maxDepth:
				p.truncated = true
			default:
				subfolders = append(subfolders, name)
			}
		}
		for _, name := range subfolders {
			share := current.share
			if !isOnWayToConfig(name) {
				share /= float64(len(subfolders) + 1)
			}
			waiting.push(&folder{path: path.Join(current.path, name), share: share})
		}
		if more {
			current.share /= batch
			waiting.push(current)
		}
	}
}

// list returns the folder's next entries, and leaves it open only if there may be more.
func (p *project) list(f *folder) (entries []fs.DirEntry, more bool) {
	var err error
	if f.opened == nil {
		f.opened, err = p.open(f.path)
	}
	if err == nil {
		entries, err = f.opened.ReadDir(batch)
		if more = len(entries) == batch; !more {
			f.opened.Close()
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		p.report(f.path, "the folder cannot be listed.")
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, more
}

// isSkipped names the folders of dependencies, build output and tools.
func isSkipped(name string) bool {
	return isListed("node_modules vendor target dist build out bin obj venv site-packages __pycache__", name) ||
		strings.HasPrefix(name, ".") && !isListed(".config .data .devcontainer .docker .env", name)
}

func isOnWayToConfig(name string) bool {
	return isListed("src main resources config prisma db database", name)
}

// queue is sorted by share, with the next folder last.
type queue []*folder

func (q *queue) push(f *folder) {
	*q = slices.Insert(*q, sort.Search(len(*q), func(i int) bool { return (*q)[i].share >= f.share }), f)
}

func (q *queue) pop() *folder {
	last := len(*q) - 1
	next := (*q)[last]
	*q = (*q)[:last]
	return next
}

func (q *queue) close() {
	for _, f := range *q {
		if f.opened != nil {
			f.opened.Close()
		}
	}
}
