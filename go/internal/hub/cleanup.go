package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/store"
	"dsh-dbhub-live/internal/store/legacy"
)

// cleanUp offers to remove the plaintext that the earlier version left: once, and only
// if nothing would be lost, unless the user insists.
func (h *Hub) cleanUp(ctx context.Context, caller Caller, insist bool) (findings []Finding, err error) {
	// The earlier version may have gained rows since the import, and they must not go with its file.
	found, unreadable := legacy.Read(h.store.Dir)
	leftovers := legacy.Leftovers(h.store.Dir)
	if unreadable != nil {
		return []Finding{{Text: unreadable.Error()}}, nil
	}
	data, err := h.store.Load()
	if err == nil && (found != nil || len(leftovers) > 0 || data.Upgrade != nil) {
		data, err = h.importRows(ctx, cmp.Or(found, &legacy.Found{}))
	}
	if err != nil || data.Upgrade == nil {
		return nil, err
	}
	upgrade := data.Upgrade
	for _, problem := range upgrade.Problems {
		findings = append(findings, Finding{Text: "not imported, and kept in the old file: " + problem})
	}
	what := slices.Clone(leftovers)
	if len(upgrade.Refs) > 0 && !upgrade.Remove {
		what = append(what, "its passwords in DSH's credential service")
	}
	if len(what) == 0 {
		return findings, nil
	}
	remains := append(slices.Clip(findings), Finding{OK: true, Text: "the earlier version's plaintext is still there (doctor --clean removes it): " + strings.Join(what, ", ")})
	if (len(findings) > 0 || upgrade.Asked) && !insist {
		return remains, nil
	}

	refusal := caller.confirm(ctx, "cleanUp", cleanUpQuestion(upgrade, what), "removing the old files")
	if refusal != nil && !fault.Is(refusal, fault.ApprovalDenied) {
		return remains, nil
	}
	if refusal == nil {
		for _, path := range leftovers {
			err = errors.Join(err, os.Remove(path))
		}
		remains = []Finding{{OK: true, Text: "the earlier version's files are removed; its passwords leave DSH's credential service at the next calls from DSH"}}
	}
	if err != nil {
		return nil, fault.New(fault.StoreError, "%v. Remove it by hand.", err)
	}
	return remains, h.store.Update(ctx, func(data *store.Data) error {
		if data.Upgrade.Asked, data.Upgrade.Remove = true, refusal == nil; refusal == nil {
			data.Upgrade.Problems = nil
		}
		return nil
	})
}

func cleanUpQuestion(upgrade *store.Upgrade, what []string) string {
	text := fmt.Sprintf("Remove the earlier version's plaintext (%s)? A profile that still runs it loses its connections.", strings.Join(what, ", "))
	if count := len(upgrade.Problems); count > 0 {
		text += fmt.Sprintf(" What could not be imported (%s) is lost.", display.Count(int64(count), "row"))
	}
	if slices.ContainsFunc(what, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.ModTime().After(upgrade.At)
	}) {
		text += " It has changed since the import: new connections were taken over, but changes to the others were not."
	}
	return text
}
