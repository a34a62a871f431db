//go:build soak && linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/store"
)

// settles gives the world time to catch up, and returns the last complaint.
func settles(check func() error) (err error) {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if err = check(); err == nil {
			break
		}
	}
	return err
}

func checkEcho(n int, got reply) error {
	if !strings.Contains(got.text, fmt.Sprintf("\n[%d,3]\n", n)) {
		return fmt.Errorf("call %d got: %s", n, got.text)
	}
	return nil
}

// checkExplained accepts only the errors that the faults and the calls themselves account for.
func checkExplained(kind, code string, got reply, diskWasFull bool) error {
	explained := []string{"SOURCE_UNREACHABLE", "TUNNEL_FAILED", "TIMEOUT", "EXECUTION_ERROR"}
	if kind != "read" {
		explained = append(explained, "READONLY_VIOLATION", "OUTCOME_UNKNOWN", "SOURCE_CHANGED")
	}
	if !slices.Contains(explained, code) && (!diskWasFull || !strings.Contains(got.text, diskIsFull)) {
		return errors.New(got.text)
	}
	return nil
}

// checkWorkWasDone keeps a run in which little succeeded from passing for want of evidence.
func checkWorkWasDone(outcomes map[string]int, calls int) error {
	least := map[string]int{"read ok": calls / 5, "write ok": calls / 20, "load ok": calls / 40, "undo ok": calls / 50,
		"edit ok": calls / editEvery / 2, "met a full disk": 5}
	for outcome, count := range least {
		if outcomes[outcome] < count {
			return fmt.Errorf("too little succeeded: %v", outcomes)
		}
	}
	return nil
}

func checkWrites(promised map[int]expectation, rows map[int]int) (err error) {
	allowed := map[expectation][]int{present: {2}, absent: {0}, eitherOf: {0, 2}}
	for n, promise := range promised {
		if !slices.Contains(allowed[promise], rows[n]) {
			err = errors.Join(err, fmt.Errorf("write %d was reported as %s, and has %d of its 2 rows", n, promise, rows[n]))
		}
	}
	return err
}

func (u *user) checkStore(promised map[string]expectation) error {
	folder := store.Store{Dir: u.dataFile("")}
	data, err := folder.Load()
	if err != nil {
		return err
	}
	found := map[string]bool{}
	for _, entry := range data.Connections {
		_, _, errSeal := folder.Unseal(entry)
		found[entry.Env], err = true, errors.Join(err, errSeal)
	}
	for env, promise := range promised {
		if promise != eitherOf && found[env] != (promise == present) {
			err = errors.Join(err, fmt.Errorf("%s should be %s", env, promise))
		}
	}
	return err
}

// writeNumber is the first number in a write's SQL, or in the name of its file.
var writeNumber = regexp.MustCompile(`\d+`)

// checkAudit wants every line whole, and one for each write that has rows.
func (u *user) checkAudit(rows map[int]int) (err error) {
	files, _ := filepath.Glob(u.dataFile("audit*.jsonl"))
	logged := map[string]bool{}
	for _, file := range files {
		content, errRead := os.ReadFile(file)
		err = errors.Join(err, errRead)
		for line := range strings.Lines(string(content)) {
			var entry audit.Entry
			if json.Unmarshal([]byte(line), &entry) != nil || entry.Outcome == "" || !strings.HasSuffix(line, "\n") {
				err = errors.Join(err, fmt.Errorf("a line is torn: %q", line))
			}
			logged[writeNumber.FindString(entry.Statement)] = true
		}
	}
	if slices.Contains(files, u.dataFile("audit.3.jsonl")) {
		return err // the log is full, so its oldest lines may rightly be gone
	}
	for n := range rows {
		if !logged[fmt.Sprint(n)] {
			err = errors.Join(err, fmt.Errorf("write %d is not on record", n))
		}
	}
	return err
}

// checkNoProcess knows the user's processes, and any that they started, by their folder.
func (u *user) checkNoProcess() (err error) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if folder, _ := os.Readlink(link); folder == u.workspace {
			err = errors.Join(err, fmt.Errorf("%s still runs", filepath.Dir(link)))
		}
	}
	return err
}

func (r route) checkNoConnection(t *testing.T) error {
	t.Helper()
	if r.relay == nil {
		if isBusy(t, r.db) {
			return errors.New("the file is still locked")
		}
		return nil
	}
	if clients, onServer := r.relay.Clients(), sessions(t, r.db); clients > 0 || onServer != "0" {
		return fmt.Errorf("%d sockets and %s sessions are left", clients, onServer)
	}
	return nil
}

// footprint is what a process holds at one moment.
type footprint struct{ memoryKB, descriptors int }

// slack is how far a footprint's floor may rise by chance: the collector's pace varies, and so do the idle sessions.
var slack = footprint{memoryKB: 6 << 10, descriptors: 20}

func footprintOf(pid int) (f footprint, err error) {
	descriptors, errList := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	status, errRead := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	// Not VmRSS, which also grows as more of the program is paged in.
	_, memory, _ := strings.Cut(string(status), "RssAnon:")
	_, err = fmt.Sscan(memory, &f.memoryKB)
	f.descriptors = len(descriptors)
	return f, errors.Join(errList, errRead, err)
}

// floors returns the least that was held in the second quarter of the run, and in the last.
// Load raises the peaks, but only a leak raises the floor.
func floors(samples []footprint) (early, late footprint) {
	floor := func(part []footprint) footprint {
		least := part[0]
		for _, sample := range part {
			least = footprint{min(least.memoryKB, sample.memoryKB), min(least.descriptors, sample.descriptors)}
		}
		return least
	}
	quarter := len(samples) / 4
	return floor(samples[quarter : 2*quarter]), floor(samples[3*quarter:])
}

func checkFlat(early, late footprint) error {
	if late.memoryKB > early.memoryKB+slack.memoryKB || late.descriptors > early.descriptors+slack.descriptors {
		return fmt.Errorf("it grew from %+v to %+v", early, late)
	}
	return nil
}
