//go:build soak && linux

package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"dsh-dbhub-live/internal/testdb"
)

var soakCalls = flag.Int("calls", 10_000, "how many calls the soak makes")

const (
	atOnce = 50
	// hangLimit exceeds all the timeouts that one call can meet in turn, and the wait for a free worker.
	hangLimit = 2 * time.Minute
	editEvery = 25
	killEvery = 40
	// extras is how many edits an added connection stays for.
	extras = 20
)

// expectation is what a reply has promised about a row or a connection.
type expectation string

const (
	present  expectation = "present"
	absent   expectation = "absent"
	eitherOf expectation = "unknown"
)

// soak is two hosts on one DSH home: one starts a process for each call, and the other keeps one running.
type soak struct {
	*user
	routes   []route
	resident *host
	// begun counts the calls, which wait once they are past allowed.
	begun, allowed atomic.Int64
	disk           *smallDisk

	mutex  sync.Mutex
	writes map[int]expectation
	// undoable holds the writes that were given an undo ID, and have not been taken back.
	undoable map[int]keptWrite
	entries  map[string]expectation
	outcomes map[string]int
	samples  []footprint
}

func TestSoak(t *testing.T) {
	s := &soak{user: newUser(t), writes: map[int]expectation{}, entries: map[string]expectation{},
		outcomes: map[string]int{}, undoable: map[int]keptWrite{}}
	s.lifetime = 24 * time.Hour // hangLimit bounds each call instead
	faults := s.layRoutes()
	var err error
	s.resident, err = startHost(s.command("mcp"), hangLimit)
	must(t, err)
	t.Cleanup(s.resident.kill)
	must(t, s.resident.greet())

	started := time.Now()
	var callers sync.WaitGroup
	for range atOnce {
		callers.Go(func() {
			for n := int(s.begun.Add(1)); n <= *soakCalls && s.reaches(&s.allowed, n); n = int(s.begun.Add(1)) {
				s.step(n)
			}
		})
	}
	defer callers.Wait()
	s.inflict(faults)
	callers.Wait()
	t.Logf("%d calls in %s", *soakCalls, time.Since(started).Round(time.Second))
	for _, outcome := range slices.Sorted(maps.Keys(s.outcomes)) {
		t.Logf("%6d %s", s.outcomes[outcome], outcome)
	}
	if t.Failed() {
		return
	}

	// Once the faults are over, the process that lived through them must work on every route.
	for _, r := range s.routes {
		s.check("recovery of "+r.env, settles(func() error { return s.answers(r) }))
	}
	early, late := floors(s.samples)
	t.Logf("the running process, early and late: %+v, %+v", early, late)
	s.check("flat memory and descriptors", checkFlat(early, late))
	s.check("exit of the running process", s.resident.end())
	s.check("processes", settles(s.checkNoProcess))
	for _, r := range s.routes {
		s.check("connections of "+r.env, settles(func() error { return r.checkNoConnection(t) }))
	}
	rows := s.rows()
	s.check("writes", checkWrites(s.writes, rows))
	s.check("store", s.checkStore(s.entries))
	s.check("audit log", s.checkAudit(rows))
	s.check("enough work", checkWorkWasDone(s.outcomes, *soakCalls))
	s.undoTheRest()
	s.check("writes, after every undo that was promised", checkWrites(s.writes, s.rows()))
}

func (s *soak) check(what string, err error) {
	s.t.Helper()
	if err != nil {
		s.t.Errorf("%s: %.2000s", what, err)
	}
}

func (s *soak) locked(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
}

func (s *soak) step(n int) {
	if n%editEvery == 0 {
		s.edit(n)
		sample, err := footprintOf(s.resident.process.Process.Pid)
		s.check("the running process", err)
		s.locked(func() { s.samples = append(s.samples, sample) })
	}
	r := s.routes[rand.N(len(s.routes))]
	switch rand.N(12) {
	case 0, 1:
		s.write(n, r, object{"sql": insertPair(n)}, "")
	case 2:
		s.write(n, r, object{"sql": insertPair(n) + "; " + insertPair(n)}, "") // fails on the key, halfway
	case 3:
		s.write(n, r, object{"sql": insertPair(n)}, "read-only")
	case 4:
		s.write(n, r, s.loadOf(n, 1, 2), "")
	case 5:
		s.write(n, r, s.loadOf(n, 1, 1), "") // fails on its last row
	default:
		if got, answered := s.call(n, "read", r, object{"sql": echo(n)}, ""); answered && !got.failed {
			s.check("the answer to a read", checkEcho(n, got))
		}
	}
}

func echo(n int) string { return fmt.Sprintf("SELECT %d, count(*) FROM items", n) }

func (s *soak) answers(r route) error {
	got, err := s.resident.sql(r.env, echo(0))
	return errors.Join(err, checkEcho(0, got))
}

// call gives every other call to each host. It is unanswered only if we killed its process, or the soak has failed.
func (s *soak) call(n int, kind string, r route, arguments object, mode string) (got reply, answered bool) {
	var err error
	doomed, wasFull := n%killEvery == 1, s.disk.watch()
	if n%2 == 0 {
		got, err = s.resident.execute(r.env, arguments, mode)
	} else {
		got, err = s.callOwnProcess(r, arguments, mode, doomed)
	}
	outcome := "ok"
	switch {
	case doomed && errors.Is(err, errEnded):
		outcome = "killed"
	case err != nil:
		s.check(fmt.Sprintf("call %d, a %s on %s", n, kind, r.env), err)
		return got, false
	case got.failed:
		outcome, _, _ = strings.Cut(got.text, ":")
		s.check(fmt.Sprintf("call %d, a %s on %s", n, kind, r.env), checkExplained(kind, outcome, got, wasFull()))
	}
	s.locked(func() {
		if s.outcomes[kind+" "+outcome]++; strings.Contains(got.text, diskIsFull) {
			s.outcomes["met a full disk"]++
		}
	})
	return got, err == nil
}

func (s *soak) callOwnProcess(r route, arguments object, mode string, doomed bool) (reply, error) {
	h, err := startHost(s.command("mcp"), hangLimit)
	if err != nil {
		return reply{}, err
	}
	var got reply
	if err = h.greet(); err == nil {
		if doomed {
			defer time.AfterFunc(aMoment(), h.kill).Stop()
		}
		got, err = h.execute(r.env, arguments, mode)
	}
	if errEnd := h.end(); errEnd != nil {
		return got, errEnd
	}
	return got, err
}

// aMoment is spread over orders of magnitude, so that kills land all through a call on a machine of any speed.
func aMoment() time.Duration { return rand.N(time.Millisecond << rand.N(10)) }

// edit changes a connection that is in use, adds one, and removes an earlier one, so that the store's size is steady.
func (s *soak) edit(n int) {
	s.runOrKill("set", s.routes[rand.N(len(s.routes))].env, "--read-timeout", fmt.Sprint(4+rand.N(3), "s"))
	added, earlier, promise := fmt.Sprint("extra", n), fmt.Sprint("extra", n-extras*editEvery), eitherOf
	if s.runOrKill("add", added, "--no-test") {
		promise = present
	}
	s.locked(func() { s.entries[added], promise = promise, s.entries[earlier] })
	if promise == present {
		// This fails if the entry was lost in the meantime.
		if promise = eitherOf; s.runOrKill("remove", earlier) {
			promise = absent
		}
		s.locked(func() { s.entries[earlier] = promise })
	}
}

// runOrKill runs a command of the user's, kills one in four, and says whether this one succeeded.
func (s *soak) runOrKill(args ...string) bool {
	var output strings.Builder
	wasFull := s.disk.watch()
	command := s.command(args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(s.routes[0].db.URL()), &output, &output
	if err := command.Start(); err != nil {
		s.check(args[0], err)
		return false
	}
	doomed, life := rand.N(4) == 0, hangLimit
	if doomed {
		life = aMoment()
	}
	defer time.AfterFunc(life, func() { _ = command.Process.Kill() }).Stop()
	err := command.Wait()
	outcome := "ok"
	switch {
	case err == nil:
	case doomed && !command.ProcessState.Exited():
		outcome = "killed"
	case strings.HasPrefix(output.String(), "SOURCE_CHANGED"): // two edits met
		outcome = "SOURCE_CHANGED"
	case wasFull() && strings.Contains(output.String(), diskIsFull):
		outcome = "without room"
	default:
		s.check(args[0], fmt.Errorf("%w: %s", err, &output))
	}
	s.locked(func() { s.outcomes["edit "+outcome]++ })
	return err == nil
}

// rows counts each write's rows, by the native clients.
func (s *soak) rows() map[int]int {
	rows := map[int]int{}
	for _, r := range s.routes {
		maps.Copy(rows, rowsOf(s.t, r.db))
	}
	return rows
}

func rowsOf(t *testing.T, db *testdb.Database) map[int]int {
	t.Helper()
	rows := map[int]int{}
	for line := range strings.Lines(db.Native(t, "SELECT id, count(*) FROM soaked GROUP BY id")) {
		var id, count int
		_, err := fmt.Sscan(line, &id, &count)
		must(t, err)
		rows[id] = count
	}
	return rows
}
