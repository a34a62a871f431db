package diagnose

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/lock"
)

func TestEachSessionIsOnceInTheTreeOfWhoBlocksWhom(t *testing.T) {
	t.Parallel()
	byID := map[rune]*lock.Session{}
	var sessions []*lock.Session
	for _, id := range "abcdefghij" {
		byID[id] = &lock.Session{ID: string(id)}
		sessions = append(sessions, byID[id])
	}
	// Session e has no part in it, the blocker of f is hidden, and h and i are in a deadlock that g and j wait behind.
	waits := map[rune]string{'a': "b", 'b': "d", 'c': "bd", 'f': "", 'g': "h", 'h': "i", 'i': "h", 'j': "g"}
	for id, blockers := range waits {
		byID[id].WaitsForLock = true
		for _, blocker := range blockers {
			byID[id].BlockedBy = append(byID[id].BlockedBy, byID[blocker])
		}
	}
	var tree []string
	walkQueues(sessions, func(s *lock.Session, depth int) { tree = append(tree, strings.Repeat(">", depth)+s.ID) })
	assert.Equal(t, strings.Join(tree, " "), "d >b >>a >c f h >g >>j >i")
}
