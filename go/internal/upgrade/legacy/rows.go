package legacy

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/source"
)

type storedWorkspace struct {
	Environments map[string]json.RawMessage
	// Order is a hint, so one of the wrong type must not cost the rows.
	Order any
}

type storedRow struct {
	DSN            string
	DSNPasswordRef string
	// ReadOnly counted only when it was true, whatever else it held.
	ReadOnly any
	SSH      json.RawMessage
}

func (f *Found) readWorkspaces(dir string, workspaces members) {
	titles := f.readTitles(dir)
	for _, entry := range workspaces {
		if entry.name == "enabled" {
			f.Preferences.Disabled = string(entry.value) == "false"
			continue
		}
		var workspace storedWorkspace
		if json.Unmarshal(entry.value, &workspace) != nil {
			f.report("workspace %s was not imported: its entry in %s is not an object of environments. "+
				"Add its connections again.", entry.name, credentialsFile)
			continue
		}
		// Before there were environments, the workspace's entry was its one row.
		if workspace.Environments == nil {
			workspace.Environments = map[string]json.RawMessage{source.DefaultEnv: entry.value}
		}
		for _, env := range workspace.displayOrder() {
			if err := f.add(dir, titles[entry.name], entry.name, env, workspace.Environments[env]); err != nil {
				f.report("environment %q of workspace %s was not imported: %s "+
					"Repair the row, or add the connection again.", env, entry.name, cause(err))
			}
		}
	}
	dropAmbiguousAliases(f.Rows)
}

func (w storedWorkspace) displayOrder() []string {
	hint, _ := w.Order.([]any)
	position := func(env string) int {
		if i := slices.Index(hint, any(env)); i >= 0 {
			return i
		}
		return len(hint)
	}
	return slices.SortedFunc(maps.Keys(w.Environments), func(a, b string) int {
		return cmp.Or(cmp.Compare(position(a), position(b)), cmp.Compare(a, b))
	})
}

func (f *Found) add(dir, title, workspace, env string, data json.RawMessage) error {
	var stored storedRow
	if json.Unmarshal(data, &stored) != nil {
		return unreadable("it is not an object with a text as its dsn.")
	}
	if strings.TrimSpace(stored.DSN) == "" {
		return nil
	}
	row, err := stored.row(dir, workspace)
	if err != nil {
		return err
	}
	if err := row.name(title, workspace, env); err != nil {
		return err
	}
	if slices.ContainsFunc(f.Rows, func(other Row) bool {
		return other.Connection.Workspace == workspace && other.Connection.Env == row.Connection.Env
	}) {
		return unreadable("another environment has the same name.")
	}
	f.Rows = append(f.Rows, row)
	return nil
}

func (s storedRow) row(dir, workspace string) (Row, error) {
	target, login, err := readDSN(strings.TrimSpace(s.DSN), dir, workspace)
	if err != nil {
		return Row{}, err
	}
	row := Row{Login: login, Refs: Refs{Password: s.DSNPasswordRef}}
	row.Connection = source.Connection{Access: source.Ask, Target: target}
	if s.ReadOnly == true || target.Options.ReadOnly {
		row.Connection.Access = source.ReadOnly
	}
	if login.Password == passwordPlaceholder {
		if s.DSNPasswordRef == "" {
			return Row{}, unreadable("its password was moved to DSH's credentials, but the reference is gone.")
		}
		row.Login.Password, row.Refs.PasswordIsProperty = "", true
	}
	if err := row.readTunnel(s.SSH); err != nil {
		return Row{}, err
	}
	return row, row.Refs.check()
}
