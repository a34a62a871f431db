package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/store"
	"dsh-dbhub-live/internal/store/legacy"
)

// load reads the store, first taking over whatever an earlier version left. The note says what could not be.
func (h *Hub) load(ctx context.Context, caller Caller) (data *store.Data, note string, err error) {
	if data, err = h.store.Load(); err != nil {
		return nil, "", err
	}
	if data.Upgrade == nil && h.nothingToImport.Load() {
		return data, "", nil
	}
	if data.Upgrade == nil {
		found, unreadable := legacy.Read(h.store.Dir)
		if unreadable != nil {
			return data, "The earlier version's connections were not imported: " + fault.From(unreadable).Message, nil
		} else if found == nil {
			h.nothingToImport.Store(true)
			return data, "", nil
		}
		if data, err = h.importRows(ctx, found); err != nil {
			return nil, "", err
		}
	}
	data = h.settleRefs(ctx, caller.Host, data)
	if count := len(data.Upgrade.Problems); count > 0 {
		note = fmt.Sprintf("%d of the earlier version's entries could not be imported; dbhub-live doctor says why.", count)
	}
	return data, note, nil
}

// importRows adds the rows that were never imported. The old files stay, since another profile may still use them.
func (h *Hub) importRows(ctx context.Context, found *legacy.Found) (*store.Data, error) {
	return h.update(ctx, func(data *store.Data) error {
		if data.Upgrade == nil {
			data.Upgrade, data.Preferences = &store.Upgrade{At: time.Now()}, cmp.Or(data.Preferences, found.Preferences)
		}
		upgrade := data.Upgrade
		upgrade.Problems = slices.Clone(found.Problems)
		for _, row := range found.Rows {
			key := [2]string{row.Connection.Workspace, row.Connection.Env}
			if slices.Contains(upgrade.Imported, key) {
				continue
			}
			entry := store.Entry{Connection: row.Connection, Aliases: row.Aliases}
			if resolved, err := filepath.EvalSymlinks(entry.Workspace); err == nil {
				entry.Workspace = resolved
			}
			if slices.ContainsFunc(data.Connections, func(e store.Entry) bool {
				return e.Handle == entry.Handle || e.Workspace == entry.Workspace && e.Env == entry.Env
			}) {
				upgrade.Problems = append(upgrade.Problems, fmt.Sprintf("%q of %s: a connection of that name exists already", entry.Env, entry.Workspace))
				continue
			}
			if err := h.store.Seal(ctx, &entry, store.Secrets{Login: row.Login, Refs: row.Refs}); err != nil {
				return err
			}
			data.Connections = append(data.Connections, entry)
			upgrade.Imported, upgrade.Refs = append(upgrade.Imported, key), append(upgrade.Refs, row.Refs.Names()...)
		}
		return nil
	})
}

// settleRefs seals the secrets that DSH's credential service can now give and, once the user
// has agreed, removes them there. What fails is tried again at the next call.
func (h *Hub) settleRefs(ctx context.Context, host Host, data *store.Data) *store.Data {
	resolved := map[string]store.Entry{} // by their old sealed bytes
	for _, entry := range data.Connections {
		if !entry.Pending {
			continue
		}
		before := string(entry.Sealed)
		secrets, err := h.store.Unseal(entry)
		if err != nil {
			continue
		}
		login, err := secrets.Refs.Resolve(secrets.Login, func(name string) (string, error) {
			value, err := host.Credential(ctx, name)
			if value == "" {
				err = errors.Join(err, os.ErrNotExist)
			}
			return value, err
		})
		if err == nil && h.store.Seal(ctx, &entry, store.Secrets{Login: login}) == nil {
			resolved[before] = entry
		}
	}
	var forgotten []string
	if data.Upgrade.Remove && !hasPending(data) {
		forgotten = slices.DeleteFunc(slices.Clone(data.Upgrade.Refs), func(name string) bool { return host.ForgetCredential(ctx, name) != nil })
	}
	if len(resolved)+len(forgotten) == 0 {
		return data
	}
	updated, err := h.update(ctx, func(data *store.Data) error {
		for i, entry := range data.Connections {
			if now, ok := resolved[string(entry.Sealed)]; ok {
				data.Connections[i].Sealed, data.Connections[i].Pending = now.Sealed, false
			}
		}
		data.Upgrade.Refs = slices.DeleteFunc(data.Upgrade.Refs, func(name string) bool { return slices.Contains(forgotten, name) })
		return nil
	})
	if err != nil {
		return data
	}
	return updated
}

func hasPending(data *store.Data) bool {
	return slices.ContainsFunc(data.Connections, func(e store.Entry) bool { return e.Pending })
}

// update changes the store and returns what it then holds.
func (h *Hub) update(ctx context.Context, change func(*store.Data) error) (updated *store.Data, err error) {
	err = h.store.Update(ctx, func(data *store.Data) error {
		updated = data
		return change(data)
	})
	return updated, err
}
