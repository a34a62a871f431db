package discover

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
)

const (
	manifests = `package.json composer.json Gemfile requirements*.txt requirements/*.txt pyproject.toml Pipfile setup.py
		go.mod pom.xml build.gradle build.gradle.kts Cargo.toml mix.exs`
	// maxMatches bounds the files that one pattern stands for, since a call waits while they are read.
	maxMatches = 100
)

// dependencies are the names of the packages that a project uses, in lower case.
type dependencies []string

// has reports whether any of the names, which are separated by spaces, is a dependency.
func (d dependencies) has(names string) bool {
	return slices.ContainsFunc(d, func(name string) bool { return isListed(names, name) })
}

// dependencies reads the manifests in dir that the patterns match. Outside JSON, each word counts as a name.
func (p *project) dependencies(dir, patterns string) dependencies {
	return p.dependencyLists.get(dir+"\n"+patterns, func() (names dependencies) {
		for _, file := range p.glob(dir, patterns) {
			if path.Ext(file) == ".json" {
				manifest := p.silent().jsonTree(file)
				for _, section := range []string{"dependencies", "devDependencies", "require", "require-dev"} {
					names = append(names, manifest.get(section).keys()...)
				}
				continue
			}
			for _, line := range p.codeLines(file) {
				isProse := strings.HasPrefix(line, "description") || strings.HasSuffix(line, "// indirect")
				if !isProse && (!strings.HasSuffix(file, "proj") || strings.Contains(line, "<packagereference")) {
					names = append(names, strings.FieldsFunc(strings.ReplaceAll(line, "_", "-"), isOutsideName)...)
				}
			}
		}
		return names
	})
}

func isOutsideName(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// codeLines returns a file's lines in lower case, without comments that start with #, or that fill a line.
func (p *project) codeLines(file string) (lines []string) {
	if p.mustStop() {
		return nil
	}
	for line := range strings.Lines(strings.ToLower(p.silent().text(file))) {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); !hasAnyPrefix(line, "//", "/*", "*", "<!--") {
			lines = append(lines, line)
		}
	}
	return lines
}

// glob returns the files in dir that match any of the patterns, which are separated by spaces. Unlike fs.Glob it
// lists a bounded part of a folder, passes over node_modules and its like, and opens no pipe.
func (p *project) glob(dir, patterns string) (files []string) {
	for pattern := range strings.FieldsSeq(patterns) {
		matches := []string{dir}
		for part := range strings.SplitSeq(pattern, "/") {
			var deeper []string
			for _, parent := range matches {
				if !strings.Contains(part, "*") {
					deeper = append(deeper, path.Join(parent, part))
					continue
				}
				for _, entry := range p.firstEntries(parent) {
					ok, _ := path.Match(part, entry.Name())
					if ok && (part != "*" || entry.IsDir() && !isSkipped(entry.Name())) {
						deeper = append(deeper, path.Join(parent, entry.Name()))
					}
				}
			}
			matches = deeper[:min(len(deeper), maxMatches)]
		}
		files = append(files, slices.DeleteFunc(matches, func(file string) bool { return !p.has(file) })...)
	}
	return files
}

func (p *project) firstEntries(dir string) []fs.DirEntry {
	return p.listings.get(dir, func() []fs.DirEntry {
		if info, err := p.root.Stat(dir); err != nil || !info.IsDir() {
			return nil
		}
		listed := &folder{path: dir}
		entries, more := p.silent().list(listed)
		if more {
			listed.opened.Close()
		}
		return entries
	})
}
