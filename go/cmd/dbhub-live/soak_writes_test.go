//go:build soak && linux

package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
)

// keptWrite is a write whose reply promised an undo.
type keptWrite struct {
	route
	id string
}

// insertPair is two statements, so that half a transaction would show.
func insertPair(n int) string {
	return fmt.Sprintf("INSERT INTO soaked VALUES (%d, 1); INSERT INTO soaked VALUES (%[1]d, 2)", n)
}

// loadOf makes a file with two rows, and returns the arguments that load it.
func (s *soak) loadOf(n, first, second int) object {
	name := fmt.Sprint("rows", n, ".csv")
	s.user.write(filepath.Join(s.workspace, name), fmt.Sprintf("id,half\n%d,%d\n%[1]d,%[3]d\n", n, first, second))
	return object{"into": "soaked", "file": name}
}

// write notes what the reply promises, and takes one write in three back at once.
func (s *soak) write(n int, r route, arguments object, mode string) {
	kind := "write"
	if arguments["into"] != nil {
		kind = "load"
	}
	got, answered := s.call(n, kind, r, arguments, mode)
	promise, id := promiseOf(got, answered, present, absent), got.changeID()
	switch {
	case promise != present:
	case id == "":
		s.check(fmt.Sprint("write ", n), fmt.Errorf("it has no undo: %s", got.text))
	case rand.N(3) == 0:
		// Under another number, so that the other host runs it, and kills meet undos too.
		got, answered = s.call(n+1, "undo", r, object{"undo": id}, "")
		promise = promiseOf(got, answered, absent, present)
	}
	s.locked(func() {
		if s.writes[n] = promise; promise == present {
			s.undoable[n] = keptWrite{r, id}
		}
	})
}

func promiseOf(got reply, answered bool, ifDone, ifFailed expectation) expectation {
	switch {
	case !answered, strings.Contains(got.text, "outcome unknown"):
		return eitherOf
	case got.failed:
		return ifFailed
	}
	return ifDone
}

// undoTheRest holds the replies to their word, now that the faults are over.
func (s *soak) undoTheRest() {
	c := s.mcp(nil)
	for n, kept := range s.undoable {
		c.call("dbhub_execute_sql", object{"source": kept.env, "undo": kept.id}).ok()
		s.writes[n] = absent
	}
}
