package diagnose

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/lock"
	"dsh-dbhub-live/internal/phrase"
)

// Activity lists the other sessions: each root blocker with those that wait behind it, and then the rest, oldest first.
func Activity(ctx context.Context, conn engine.Conn, r Request) (Report, error) {
	report := Report{Count: func(n int) phrase.Phrase { return phrase.Count(n, "session") }}
	if err := checkSupported(conn); err != nil {
		return report, err
	}
	activity, err := lock.Look(ctx, conn)
	if err != nil {
		return report, err
	}
	listed := map[*lock.Session]bool{}
	list := func(s *lock.Session, blocks int) {
		if !listed[s] {
			listed[s], report.Lines = true, append(report.Lines, sessionLine(s, blocks, r))
		}
	}
	for _, q := range queues(activity) {
		list(q.root, len(q.waiters))
		for _, waiter := range q.waiters {
			list(waiter, 0)
		}
	}
	var idle, hidden int
	for _, s := range activity.Sessions {
		switch {
		case listed[s]:
		case r.IsFull || r.Pattern != "" || s.IsActive || s.InTransaction || s.WaitsForLock:
			list(s, 0)
		case s.IsIdle:
			idle++
		default:
			hidden++
		}
	}
	report.Lines = r.narrow(report.Lines)
	if idle > 0 {
		report.Notes = append(report.Notes, phrase.New("%d idle not listed", idle))
	}
	if hidden > 0 {
		report.Notes = append(report.Notes, phrase.New("%d hidden", hidden))
	}
	report.Notes = append(report.Notes, notSeen(activity.Unseen))
	return report, nil
}

// queue is a session that waits for nobody, and all that wait for it, however indirectly.
type queue struct {
	root    *lock.Session
	waiters []*lock.Session
}

// queues puts the longest first.
func queues(activity *lock.Activity) (all []queue) {
	behind := map[*lock.Session][]*lock.Session{}
	for _, s := range activity.Sessions {
		for _, root := range s.Roots() {
			behind[root] = append(behind[root], s)
		}
	}
	for _, s := range activity.Sessions {
		if waiters := behind[s]; waiters != nil {
			all = append(all, queue{s, waiters})
		}
	}
	slices.SortStableFunc(all, func(a, b queue) int { return cmp.Compare(len(b.waiters), len(a.waiters)) })
	return all
}

func blockers(s *lock.Session) (ids []string) {
	const mostBlockers = 5
	for _, blocker := range s.BlockedBy[:min(len(s.BlockedBy), mostBlockers)] {
		ids = append(ids, blocker.ID)
	}
	if len(s.BlockedBy) > mostBlockers {
		ids = append(ids, "…")
	}
	return ids
}

func sessionLine(s *lock.Session, blocks int, r Request) phrase.Phrase {
	line, ids := phrase.Plain(s.ID), blockers(s)
	switch {
	case blocks > 0:
		line = phrase.New("%s with %d waiting", s.ID, blocks)
	case len(ids) > 0 && s.IsGuess:
		line = phrase.New("%s probably blocked by %s", s.ID, strings.Join(ids, ", "))
	case len(ids) > 0:
		line = phrase.New("%s blocked by %s", s.ID, strings.Join(ids, ", "))
	}
	if summary := s.Summary(); !summary.IsZero() {
		line = phrase.New("%s (%s)", line, summary)
	}
	return withStatement(line, s.Statement(r.statementBytes()))
}
