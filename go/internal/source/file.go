package source

import (
	"os"
	"path/filepath"
	"strings"
)

func (e Engine) fileTarget(path, workspace string) (Target, error) {
	if path == "" || path == ":memory:" {
		return Target{}, e.errNoFile()
	}
	return Target{Engine: e, Database: Absolute(path, workspace)}, nil
}

func (e Engine) errNoFile() error {
	return invalid("no %s file is named. Give the path of an existing database file.", e.Traits().Title)
}

// fileEngine is the engine of file: and :memory:, which do not say whose they are.
func fileEngine() Engine { return EngineWith(func(t Traits) bool { return t.IsFile }) }

// readFileURL reads what follows file:, or the scheme of an engine whose databases are files.
func readFileURL(s Scheme, rest, workspace string) ([]Option, error) {
	path, query, _ := strings.Cut(rest, "?")
	path, slashes := strings.CutPrefix(decode(path), "//")
	bare, rooted := strings.CutPrefix(path, "/")
	_, relative := CutAnyPrefix(bare, "./", "../", `.\`, `..\`, "~/", `~\`, ":memory:")
	switch {
	case relative && rooted, isWindowsPath(bare), bare == "":
		path = bare
	case s.Name == "file" && !rooted:
		path = besidePrisma(path, workspace)
	case s.Name == "file", s.IsJDBC, !slashes, !rooted, strings.HasPrefix(bare, "/"):
	// After three slashes, SQLAlchemy and Django start at the project and others at the root.
	case s.Driver != "", exists(Absolute(bare, workspace)) && !exists(path):
		path = bare
	case exists(Absolute(bare, workspace)) && Absolute(bare, workspace) != Absolute(path, workspace):
		return nil, invalid("the %s path names one file in the workspace and another from the root. Write "+
			"%[2]s:///./path for the first or %[2]s:////path for the second.", s.engine.Traits().Title, s.engine)
	}
	return append(queryOptions(query), Option{"host", path}), nil
}

// cutFileOptions splits a bare path from the options that Go's drivers take after it. Any other ? is part of the name.
func cutFileOptions(text string) (path, query string) {
	if path, query, _ = strings.Cut(text, "?"); strings.Contains(query, "=") && byExtension(text) == "" {
		return path, query
	}
	return text, ""
}

// besidePrisma finds a file that a Prisma URL names from the schema's folder.
func besidePrisma(path, workspace string) string {
	if beside := filepath.Join("prisma", path); !exists(Absolute(path, workspace)) && exists(Absolute(beside, workspace)) {
		return beside
	}
	return path
}

// byExtension returns the engine whose files end as the path does, or "".
func byExtension(path string) Engine {
	return EngineWith(func(t Traits) bool { return Listed(t.Strings.Extensions, strings.ToLower(filepath.Ext(path))) })
}

// isWindowsPath knows drives and shares on every system, so that neither is ever put under the workspace.
func isWindowsPath(path string) bool {
	return strings.HasPrefix(path, `\\`) || len(path) > 2 && IsName(path[:1], "") && Listed(`:/ :\`, path[1:3])
}

// Absolute resolves a path as a user types it: from the home folder, or from the workspace.
func Absolute(path, workspace string) string {
	if rest, ok := CutAnyPrefix(path, "~/", `~\`); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if strings.HasPrefix(path, "/") || isWindowsPath(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(workspace, path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
