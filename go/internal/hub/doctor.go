package hub

import (
	"context"
	"fmt"
	"os"
	"runtime"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/source"
)

// Finding is the result of one check.
type Finding struct {
	OK   bool   `json:"ok"`
	Text string `json:"text"`
}

// Doctor checks the data folder and every connection's parts, without dialling,
// and offers to remove an earlier version's plaintext.
func (h *Hub) Doctor(ctx context.Context, caller Caller, offerAgain bool) []Finding {
	findings := []Finding{{OK: true, Text: "data folder: " + h.store.Dir}}
	failed := func(err error) []Finding { return append(findings, Finding{Text: err.Error()}) }

	upgrade, err := h.cleanUp(ctx, caller, offerAgain)
	if findings = append(findings, upgrade...); err != nil {
		return failed(err)
	}
	known, err := h.sources(ctx, caller)
	if err != nil {
		return failed(err)
	}
	findings = append(findings, Finding{OK: true, Text: display.Count(int64(len(known.all)), "connection")})
	for _, note := range known.notes {
		findings = append(findings, Finding{Text: note})
	}
	if err := known.checkEnabled(); err != nil {
		findings = failed(err)
	}
	for _, src := range known.all {
		if err := src.check(ctx); err != nil {
			findings = failed(fmt.Errorf("%s: %w", src.Handle, err))
		}
	}
	info, err := os.Stat(h.store.Dir)
	if err != nil {
		return findings
	}
	if info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		findings = failed(fmt.Errorf("%s is open to other users; run chmod go= on it", h.store.Dir))
	}
	if err := checkWritable(h.store.Dir); err != nil {
		findings = failed(fmt.Errorf("the data folder cannot be written to, so writes and edits are refused: %w", err))
	}
	return findings
}

// check opens the login and looks for the files that the connection needs.
func (s Source) check(ctx context.Context) error {
	if _, err := s.unlock(ctx); err != nil {
		return err
	}
	if s.Engine == source.SQLite {
		_, err := os.Stat(s.Database)
		return err
	}
	_, err := s.TLSConfig()
	return err
}
