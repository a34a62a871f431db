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
func (im *Importer) CleanUp(ctx context.Context, caller door.Caller, insist bool) ([]result.Finding, error) {
	// The earlier version may have gained rows since the import, and they must not go with its file.
	found, unreadable := legacy.Read(im.Store.Dir)
	leftovers := legacy.Leftovers(im.Store.Dir)
	if unreadable != nil {
		return []result.Finding{{Text: fault.From(unreadable).Phrase()}}, nil
	}
	data, err := im.Store.Load()
	if err != nil || found == nil && len(leftovers) == 0 && data.Upgrade == nil {
		return nil, err
	}
	data, problems, err := im.importRows(ctx, cmp.Or(found, &legacy.Found{}))
	if err != nil {
		return nil, err
	}
	var findings []result.Finding
	for _, problem := range problems {
		text := phrase.New("not imported, and kept in the old file: %s", problem)
		findings = append(findings, result.Finding{Text: text})
	}
	upgrade, plaintext := data.Upgrade, phrase.Plain(strings.Join(leftovers, ", "))
	if len(upgrade.Refs) > 0 && !upgrade.Remove {
		plaintext = phrase.Join(", ", plaintext, phrase.New("its passwords in DSH's credential service"))
	}
	if plaintext.IsZero() {
		return findings, nil
	}
	findings = append(findings, result.Finding{OK: true, Text: phrase.New(
		"the earlier version's plaintext is still there (doctor --clean removes it): %s", plaintext)})
	if (len(problems) > 0 || upgrade.Asked) && !insist {
		return findings, nil
	}

	question := cleanUpQuestion(upgrade, plaintext, leftovers)
	refusal := caller.Confirm(ctx, "cleanUp", question, phrase.New("removing the old files"))
	if refusal != nil && !fault.Is(refusal, fault.ApprovalDenied) {
		return findings, nil
	}
	if refusal == nil {
		for _, path := range leftovers {
			err = errors.Join(err, os.Remove(path))
		}
		findings = []result.Finding{{OK: true, Text: phrase.New("the earlier version's files are removed; " +
			"its passwords leave DSH's credential service at the next calls from DSH")}}
	}
	if err != nil {
		return nil, fault.New(fault.StoreError, "%v. Remove it by hand.", err)
	}
	return findings, im.Store.Update(ctx, func(data *store.Data) error {
		if data.Upgrade.Asked, data.Upgrade.Remove = true, refusal == nil; refusal == nil {
			data.Upgrade.Problems = nil
		}
		return nil
	})
}

func cleanUpQuestion(upgrade *store.Upgrade, plaintext phrase.Phrase, leftovers []string) phrase.Phrase {
	text := phrase.New("Remove the earlier version's plaintext (%s)? "+
		"A profile that still runs it loses its connections.", plaintext)
	if count := len(upgrade.Problems); count > 0 {
		text = phrase.New("%s What could not be imported (%s) is lost.", text, phrase.Count(count, "row"))
	}
	if slices.ContainsFunc(leftovers, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.ModTime().After(upgrade.At)
	}) {
		text = phrase.New("%s It has changed since the import: "+
			"new connections were taken over, but changes to the others were not.", text)
	}
	return text
}
