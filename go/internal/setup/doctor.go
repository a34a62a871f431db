package setup

import (
	"context"
	"fmt"
	"os"
	"runtime"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/source"
)

// Doctor checks the data folder and every connection's parts, without dialling,
// and offers to remove an earlier version's plaintext.
func (m Manager) Doctor(ctx context.Context, caller door.Caller, offerAgain bool) []result.Finding {
	findings := []result.Finding{{OK: true, Text: phrase.New("data folder: %s", m.Registry.Store.Dir)}}
	failed := func(err error) []result.Finding { return append(findings, result.Finding{Text: phrase.New("%v", err)}) }

	leftovers, err := m.Importer.CleanUp(ctx, caller, offerAgain)
	if findings = append(findings, leftovers...); err != nil {
		return failed(err)
	}
	known, err := m.Registry.Snapshot(ctx, caller)
	if err != nil {
		return failed(err)
	}
	findings = append(findings, result.Finding{OK: true, Text: phrase.Count(len(known.All), "connection")})
	for _, note := range known.Notes {
		findings = append(findings, result.Finding{Text: note})
	}
	if err := known.CheckEnabled(); err != nil {
		findings = failed(err)
	}
	for _, src := range known.All {
		if err := checkParts(ctx, src); err != nil {
			findings = failed(fmt.Errorf("%s: %w", src.Handle, err))
		}
	}
	info, err := os.Stat(m.Registry.Store.Dir)
	if err != nil {
		return findings
	}
	if info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		findings = failed(fmt.Errorf("%s is open to other users; run chmod go= on it", m.Registry.Store.Dir))
	}
	if err := checkWritable(m.Registry.Store.Dir); err != nil {
		findings = failed(fmt.Errorf("the data folder cannot be written to, so writes and edits are refused: %w", err))
	}
	return findings
}

// checkParts opens the login and looks for the files that the connection needs.
func checkParts(ctx context.Context, s registry.Source) error {
	if _, err := s.Unlock(ctx); err != nil {
		return err
	}
	if s.Engine == source.SQLite {
		_, err := os.Stat(s.Database)
		return err
	}
	_, err := s.TLSConfig()
	return err
}
