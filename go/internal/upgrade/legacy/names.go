package legacy

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"dsh-dbhub-live/internal/source"
)

const maxEnvUnits = 64

// readTitles returns the titles in DSH's registry of workspaces, by path.
func (f *Found) readTitles(dir string) map[string]string {
	var registry struct {
		Tables struct {
			Workspaces map[string]struct{ Path, Title string }
		}
	}
	path := filepath.Join(dir, "..", "workspace.json")
	if err := readJSON(path, &registry); err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.report("%s cannot be read (%v), so handles may start with the folder's name instead of "+
			"the workspace's title.", path, cause(err))
	}
	titles := map[string]string{}
	for _, workspace := range registry.Tables.Workspaces {
		titles[workspace.Path] = workspace.Title
	}
	return titles
}

// name gives the row its workspace, its environment and the handles that it had.
func (r *Row) name(title, workspace, storedEnv string) (err error) {
	// The handle hashes the name as it was, before EnvName normalises it.
	env := oldEnvName(storedEnv)
	folder := strings.TrimRight(workspace, `/\`)
	title = cmp.Or(title, folder[strings.LastIndexAny(folder, `/\`)+1:])
	handle := source.Handle(title, workspace, env)
	r.Connection.Workspace, r.Connection.Handle = workspace, handle

	// 5.2 put no hash after a name in ASCII.
	plain := source.Handle(title, workspace, source.DefaultEnv)
	hashed := handle != plain && handle != plain+"_"+env
	if hashed && !strings.ContainsFunc(env, func(r rune) bool { return r > '~' }) {
		r.Aliases = []string{handle[:strings.LastIndexByte(handle, '-')]}
	}
	r.Connection.Env, err = source.EnvName(env)
	return err
}

func oldEnvName(stored string) string {
	name := strings.TrimSpace(strings.Join(strings.FieldsFunc(stored, unicode.IsControl), ""))
	units := utf16.Encode([]rune(name))
	return cmp.Or(string(utf16.Decode(units[:min(len(units), maxEnvUnits)])), source.DefaultEnv)
}

// dropAmbiguousAliases keeps UAT from answering to the handle of uat.
func dropAmbiguousAliases(rows []Row) {
	uses := map[string]int{}
	for _, row := range rows {
		for _, name := range append([]string{row.Connection.Handle}, row.Aliases...) {
			uses[name]++
		}
	}
	for i, row := range rows {
		if slices.ContainsFunc(row.Aliases, func(alias string) bool { return uses[alias] > 1 }) {
			rows[i].Aliases = nil
		}
	}
}
