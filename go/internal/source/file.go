package source

import (
	"os"
	"path/filepath"
	"strings"
)

func fileTarget(path, workspace string) (Target, error) {
	if path == "" || path == ":memory:" {
		return Target{}, errNoFile()
	}
	return Target{Engine: SQLite, Database: Absolute(path, workspace)}, nil
}

func errNoFile() error {
	return invalid("no SQLite file is named. Give the path of an existing database file.")
}

// readFileURL reads what follows sqlite: or file:.
func readFileURL(s scheme, rest, workspace string) ([]option, error) {
	path, query, _ := strings.Cut(rest, "?")
	path, slashes := strings.CutPrefix(decode(path), "//")
	bare, rooted := strings.CutPrefix(path, "/")
	_, relative := cutAnyPrefix(bare, "./", "../", `.\`, `..\`, "~/", `~\`, ":memory:")
	switch {
	case relative && rooted, isWindowsPath(bare), bare == "":
		path = bare
	case s.name == "file" && !rooted:
		path = besidePrisma(path, workspace)
	case s.name == "file", s.jdbc, !slashes, !rooted, strings.HasPrefix(bare, "/"):
	// After three slashes, SQLAlchemy and Django start at the project and others at the root.
	case s.driver != "", exists(Absolute(bare, workspace)) && !exists(path):
		path = bare
	case exists(Absolute(bare, workspace)) && Absolute(bare, workspace) != Absolute(path, workspace):
		return nil, invalid("the SQLite path names one file in the workspace and another from the root. Write sqlite:///./path for the first or sqlite:////path for the second.")
	}
	return append(queryOptions(query), option{"host", path}), nil
}

// cutFileOptions splits a bare path from the options that Go's drivers take after it. Any other ? is part of the name.
func cutFileOptions(text string) (path, query string) {
	if path, query, _ = strings.Cut(text, "?"); strings.Contains(query, "=") && !hasDatabaseExtension(text) {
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

func hasDatabaseExtension(path string) bool {
	return listed(".db .db3 .sqlite .sqlite3", strings.ToLower(filepath.Ext(path)))
}

// isWindowsPath knows drives and shares on every system, so that neither is ever put under the workspace.
func isWindowsPath(path string) bool {
	return strings.HasPrefix(path, `\\`) || len(path) > 2 && isName(path[:1], "") && listed(`:/ :\`, path[1:3])
}

// Absolute resolves a path as a user types it: from the home folder, or from the workspace.
func Absolute(path, workspace string) string {
	if rest, ok := cutAnyPrefix(path, "~/", `~\`); ok {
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
