// Package upgrade takes over what versions 2 to 6 left in the data folder.
package upgrade

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"time"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/store"
	"dsh-dbhub-live/internal/upgrade/legacy"
	"dsh-dbhub-live/internal/words"
)

// Importer works on one data folder.
type Importer struct{ Store store.Store }

// Run takes over whatever an earlier version left. The note says what could not be. Until it is finished, another run
// may get further: the user may repair a file, or the next caller may have DSH's credential service.
func (im *Importer) Run(ctx context.Context, host door.Host) (note phrase.Phrase, isFinished bool, _ error) {
	data, err := im.Store.Load()
	if err != nil {
		return note, false, err
	}
	if data.Upgrade == nil {
		found, unreadable := legacy.Read(im.Store.Dir)
		if unreadable != nil {
			cause := fault.From(unreadable).Text
			return phrase.New("The earlier version's connections were not imported: %s", cause), false, nil
		} else if found == nil {
			return note, true, nil
		}
		if data, _, err = im.importRows(ctx, found); err != nil {
			return note, false, err
		}
	}
	im.moveSecrets(ctx, host, data)
	if count := len(data.Upgrade.Problems); count > 0 {
		note = phrase.New(
			"%d of the earlier version's entries could not be imported; dbhub-live doctor says why.", count)
	}
	return note, note.IsZero() && len(data.Upgrade.Refs) == 0, nil
}

// importRows adds the rows that were never imported, and returns what the store then holds and what was left out.
// The old files stay, since another profile may still use them.
func (im *Importer) importRows(
	ctx context.Context, found *legacy.Found,
) (updated *store.Data, problems []phrase.Phrase, err error) {
	problems = slices.Clone(found.Problems)
	err = im.Store.Update(ctx, func(data *store.Data) error {
		if data.Upgrade == nil {
			data.Upgrade = &store.Upgrade{At: time.Now()}
			data.Preferences = cmp.Or(data.Preferences, found.Preferences)
		}
		upgrade := data.Upgrade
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
				problems = append(problems,
					phrase.New("%q of %s: a connection of that name exists already", entry.Env, entry.Workspace))
				continue
			}
			if err := im.Store.SealIncomplete(ctx, &entry, row.Login, row.Refs.Note()); err != nil {
				return err
			}
			data.Connections = append(data.Connections, entry)
			upgrade.Imported, upgrade.Refs = append(upgrade.Imported, key), append(upgrade.Refs, row.Refs.Names()...)
		}
		updated, upgrade.Problems = data, words.Model.SayAll(problems)
		return nil
	})
	return updated, problems, err
}

// moveSecrets seals the secrets that DSH's credential service can now give. Once all are sealed and the user has
// agreed, it removes them there. What fails is tried again at the next call.
func (im *Importer) moveSecrets(ctx context.Context, host door.Host, data *store.Data) {
	completed := map[string][]byte{} // the new sealed logins, by the old
	isAnyIncomplete := false
	for _, entry := range data.Connections {
		if before := string(entry.Sealed); entry.Incomplete {
			if isAnyIncomplete = true; im.complete(ctx, host, &entry) == nil {
				completed[before] = entry.Sealed
			}
		}
	}
	var forgotten []string
	if data.Upgrade.Remove && !isAnyIncomplete {
		forgotten = slices.DeleteFunc(slices.Clone(data.Upgrade.Refs), func(name string) bool {
			return host.ForgetCredential(ctx, name) != nil
		})
	}
	if len(completed)+len(forgotten) == 0 {
		return
	}
	_ = im.Store.Update(ctx, func(data *store.Data) error {
		for i, entry := range data.Connections {
			if sealed, ok := completed[string(entry.Sealed)]; ok {
				data.Connections[i].Sealed, data.Connections[i].Incomplete = sealed, false
			}
		}
		data.Upgrade.Refs = slices.DeleteFunc(data.Upgrade.Refs, func(name string) bool {
			return slices.Contains(forgotten, name)
		})
		return nil
	})
}

// complete seals an entry's login again, with the secrets that it lacked.
func (im *Importer) complete(ctx context.Context, host door.Host, entry *store.Entry) error {
	var refs legacy.Refs
	login, missing, err := im.Store.Unseal(*entry)
	if err = cmp.Or(err, json.Unmarshal(missing, &refs)); err != nil {
		return err
	}
	login, err = refs.Resolve(login, func(name string) (string, error) { return host.Credential(ctx, name) })
	if err != nil {
		return err
	}
	return im.Store.Seal(ctx, entry, login)
}
