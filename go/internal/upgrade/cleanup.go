package upgrade

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/store"
	"dsh-dbhub-live/internal/upgrade/legacy"
)

// CleanUp offers to remove the plaintext that the earlier version left: once, and only
// if nothing would be lost, unless the user insists.
func (im *Importer) CleanUp(ctx context.Context, caller door.Caller, insist bool) (findings []result.Finding, err error) {
	// The earlier version may have gained rows since the import, and they must not go with its file.
	found, unreadable := legacy.Read(im.Store.Dir)
	leftovers := legacy.Leftovers(im.Store.Dir)
	if unreadable != nil {
		return []result.Finding{{Text: fault.From(unreadable).Phrase()}}, nil
	}
	data, err := im.Store.Load()
	if err == nil && (found != nil || len(leftovers) > 0 || data.Upgrade != nil) {
		data, err = im.importRows(ctx, cmp.Or(found, &legacy.Found{}))
	}
	if err != nil || data.Upgrade == nil {
		return nil, err
	}
	upgrade := data.Upgrade
	for _, problem := range upgrade.Problems {
		findings = append(findings, result.Finding{Text: phrase.New("not imported, and kept in the old file: %s", problem)})
	}
	what := slices.Clone(leftovers)
	if len(upgrade.Refs) > 0 && !upgrade.Remove {
		what = append(what, "its passwords in DSH's credential service")
	}
	if len(what) == 0 {
		return findings, nil
	}
	remains := append(slices.Clip(findings), result.Finding{OK: true, Text: phrase.New("the earlier version's plaintext is still there (doctor --clean removes it): %s", strings.Join(what, ", "))})
	if (len(findings) > 0 || upgrade.Asked) && !insist {
		return remains, nil
	}

	refusal := caller.Confirm(ctx, "cleanUp", cleanUpQuestion(upgrade, what), phrase.New("removing the old files"))
	if refusal != nil && !fault.Is(refusal, fault.ApprovalDenied) {
		return remains, nil
	}
	if refusal == nil {
		for _, path := range leftovers {
			err = errors.Join(err, os.Remove(path))
		}
		remains = []result.Finding{{OK: true, Text: phrase.New("the earlier version's files are removed; its passwords leave DSH's credential service at the next calls from DSH")}}
	}
	if err != nil {
		return nil, fault.New(fault.StoreError, "%v. Remove it by hand.", err)
	}
	return remains, im.Store.Update(ctx, func(data *store.Data) error {
		if data.Upgrade.Asked, data.Upgrade.Remove = true, refusal == nil; refusal == nil {
			data.Upgrade.Problems = nil
		}
		return nil
	})
}

func cleanUpQuestion(upgrade *store.Upgrade, what []string) phrase.Phrase {
	text := phrase.New("Remove the earlier version's plaintext (%s)? A profile that still runs it loses its connections.", strings.Join(what, ", "))
	if count := len(upgrade.Problems); count > 0 {
		text = phrase.New("%s What could not be imported (%s) is lost.", text, phrase.Count(count, "row"))
	}
	if slices.ContainsFunc(what, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.ModTime().After(upgrade.At)
	}) {
		text = phrase.New("%s It has changed since the import: new connections were taken over, but changes to the others were not.", text)
	}
	return text
}
