package diagnose

import (
	"context"
	"slices"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/lock"
	"dsh-dbhub-live/internal/phrase"
)

// Checkup is what Health and Activity say, as data for a reader who lays it out.
type Checkup struct {
	// Findings has the worst first.
	Findings []Finding
	// Blocking is the tree of who waits for whom. Each session is followed by those behind it.
	Blocking []Waiter
	// NotSeen says what the account may not see, if anything.
	NotSeen phrase.Phrase
}

// Finding is something that is wrong.
type Finding struct {
	// Kind is a code that like findings share.
	Kind string
	// Severity is low, medium, high or critical.
	Severity string
	Evidence phrase.Phrase
	// The fix is SQL, advice, both or neither.
	SQL    string
	Advice phrase.Phrase
}

// Waiter is a session that waits for a lock, or that another waits for.
type Waiter struct {
	ID string
	// Depth is 0 at the head of a queue, and otherwise one more than that of the session that it waits for.
	Depth     int
	IsWaiting bool
	// BlockedBy are the first few that it waits for. IsGuess means that the server did not tell.
	BlockedBy []string
	IsGuess   bool
	Summary   phrase.Phrase
	// Statement is what it runs or ran last, without its literals. Ending is the SQL that would end the session.
	Statement, Ending string
}

// Examine gives every finding, and who blocks whom.
func Examine(ctx context.Context, conn engine.Conn, r Request) (checkup Checkup, _ error) {
	if err := checkSupported(conn); err != nil {
		return checkup, err
	}
	activity, err := lock.Look(ctx, conn)
	if err != nil {
		return checkup, err
	}
	findings, unseen, err := examine(ctx, conn, activity, r)
	for _, f := range findings {
		severity := f.severity.Phrase().String()
		checkup.Findings = append(checkup.Findings, Finding{f.kind, severity, f.evidence, f.sql, f.advice})
	}
	if waiter, hasSessions := conn.(engine.Waiter); hasSessions {
		walkQueues(activity.Sessions, func(s *lock.Session, depth int) {
			checkup.Blocking = append(checkup.Blocking, Waiter{
				ID: s.ID, Depth: depth, IsWaiting: s.WaitsForLock || s.BlockedBy != nil, BlockedBy: blockers(s),
				IsGuess: s.IsGuess, Summary: s.Summary(), Statement: s.Statement(r.statementBytes()),
				Ending: waiter.EndSession(s.ID),
			})
		})
	}
	checkup.NotSeen = notSeen(unseen)
	return checkup, err
}

// walkQueues visits once each session that blocks or is blocked, and then those behind it. One that waits for several
// is behind the nearest to the head of the queue.
func walkQueues(sessions []*lock.Session, visit func(s *lock.Session, depth int)) {
	behind := map[*lock.Session][]*lock.Session{}
	for _, s := range sessions {
		for _, blocker := range s.BlockedBy {
			behind[blocker] = append(behind[blocker], s)
		}
	}
	isPlaced, children := map[*lock.Session]bool{}, map[*lock.Session][]*lock.Session{}
	var list func(s *lock.Session, depth int)
	list = func(s *lock.Session, depth int) {
		visit(s, depth)
		for _, child := range children[s] {
			list(child, depth+1)
		}
	}
	heads := slices.DeleteFunc(slices.Clone(sessions), func(s *lock.Session) bool { return s.BlockedBy != nil })
	for _, head := range slices.Concat(heads, sessions) {
		if isPlaced[head] || behind[head] == nil && head.BlockedBy == nil && !head.WaitsForLock {
			continue
		}
		// What no head has reached is in a deadlock or behind one. Any of the deadlock's sessions then heads the queue.
		for isPassed := (map[*lock.Session]bool{}); head.BlockedBy != nil && !isPassed[head]; head = head.BlockedBy[0] {
			isPassed[head] = true
		}
		isPlaced[head] = true
		for queue := []*lock.Session{head}; len(queue) > 0; queue = queue[1:] {
			for _, s := range behind[queue[0]] {
				if !isPlaced[s] {
					isPlaced[s], children[queue[0]], queue = true, append(children[queue[0]], s), append(queue, s)
				}
			}
		}
		list(head, 0)
	}
}
