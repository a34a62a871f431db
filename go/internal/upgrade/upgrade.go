// Package upgrade takes over what versions 2 to 6 left in the data folder.
package upgrade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/store"
	"dsh-dbhub-live/internal/store/legacy"
)

// Importer works on one data folder.
type Importer struct {
	Store store.Store
	// nothingToImport spares later calls the look for an earlier version's files.
	nothingToImport atomic.Bool
}

// Load reads the store, first taking over whatever an earlier version left. The note says what could not be.
func (im *Importer) Load(ctx context.Context, host door.Host) (data *store.Data, note phrase.Phrase, err error) {
	if data, err = im.Store.Load(); err != nil {
		return nil, note, err
	}
	if data.Upgrade == nil && im.nothingToImport.Load() {
		return data, note, nil
	}
	if data.Upgrade == nil {
		found, unreadable := legacy.Read(im.Store.Dir)
		if unreadable != nil {
			return data, phrase.New("The earlier version's connections were not imported: %s", fault.From(unreadable).Text), nil
		} else if found == nil {
			im.nothingToImport.Store(true)
			return data, note, nil
		}
		if data, err = im.importRows(ctx, found); err != nil {
			return nil, note, err
		}
	}
	data = im.settleRefs(ctx, host, data)
	if count := len(data.Upgrade.Problems); count > 0 {
		note = phrase.New("%d of the earlier version's entries could not be imported; dbhub-live doctor says why.", count)
	}
	return data, note, nil
}

// importRows adds the rows that were never imported. The old files stay, since another profile may still use them.
func (im *Importer) importRows(ctx context.Context, found *legacy.Found) (*store.Data, error) {
	return im.Store.Change(ctx, func(data *store.Data) error {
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
			if err := im.Store.Seal(ctx, &entry, store.Secrets{Login: row.Login, Refs: row.Refs}); err != nil {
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
func (im *Importer) settleRefs(ctx context.Context, host door.Host, data *store.Data) *store.Data {
	resolved := map[string]store.Entry{} // by their old sealed bytes
	for _, entry := range data.Connections {
		if !entry.Pending {
			continue
		}
		before := string(entry.Sealed)
		secrets, err := im.Store.Unseal(entry)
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
		if err == nil && im.Store.Seal(ctx, &entry, store.Secrets{Login: login}) == nil {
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
	updated, err := im.Store.Change(ctx, func(data *store.Data) error {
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
