package setup

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	"dsh-dbhub-live/internal/diagnostic"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/result"
)

// Doctor checks the data folder and every connection's parts, without dialling,
// and offers to remove an earlier version's plaintext.
func (m Manager) Doctor(ctx context.Context, caller door.Caller, offerAgain bool) (findings []result.Finding) {
	inform := func(text phrase.Phrase) { findings = append(findings, result.Finding{OK: true, Text: text}) }
	fail := func(problem phrase.Speaker) { findings = append(findings, result.Finding{Text: problem.Phrase()}) }

	dir := m.Registry.Store.Dir
	inform(phrase.New("data folder: %s", dir))
	if path := os.Getenv(diagnostic.Variable); path != "" {
		path, _ = filepath.Abs(path)
		inform(phrase.New("diagnostic log: %s", path))
	}
	// A past crash is no reason to fail: nothing may be wrong now.
	if crash := lastCrash(dir); !crash.IsZero() {
		inform(crash)
	}
	leftovers, err := m.Importer.CleanUp(ctx, caller, offerAgain)
	findings = append(findings, leftovers...)
	var known *registry.Snapshot
	if err == nil {
		known, err = m.Registry.Snapshot(ctx, caller)
	}
	if err != nil {
		fail(fault.From(err))
		return findings
	}
	inform(phrase.Count(len(known.All), "connection"))
	for _, note := range known.Notes {
		fail(note)
	}
	if err := known.CheckEnabled(); err != nil {
		fail(fault.From(err))
	}
	for _, src := range known.All {
		if err := checkParts(ctx, src); err != nil {
			fail(phrase.New("%s: %v", src.Handle, err))
		}
	}
	if info, err := os.Stat(dir); err == nil {
		if info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			fail(phrase.New("%s is open to other users; run chmod go= on it", dir))
		}
		if err := checkWritable(dir); err != nil {
			fail(phrase.New("the data folder cannot be written to, so writes and edits are refused: %v", err))
		}
	}
	return findings
}

// checkParts opens the login and looks for the files that the connection needs.
func checkParts(ctx context.Context, s registry.Source) error {
	if _, err := s.Unlock(ctx); err != nil {
		return err
	}
	if s.Engine.IsFile() {
		_, err := os.Stat(s.Database)
		return err
	}
	_, err := s.TLSConfig()
	return err
}
