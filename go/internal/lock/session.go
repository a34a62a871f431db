package lock

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
)

const maxLabelBytes = 64

// Session is another session of the server. What the account may not see of it is left empty.
type Session struct {
	ID, Account, Client string
	// IsOwnAccount means that its account is ours, whose name must not be shown.
	IsOwnAccount bool
	// Database is empty if it is ours.
	Database         string
	IsActive, IsIdle bool
	// Age is how long it has been active or idle.
	Age            time.Duration
	InTransaction  bool
	TransactionAge time.Duration
	// Wait is the server's name for what it waits for.
	Wait         string
	WaitsForLock bool
	// BlockedBy are the sessions that it waits for. IsGuess means that the server did not tell.
	BlockedBy []*Session
	IsGuess   bool

	sql     string
	dialect *statement.Dialect
}

// add takes from a probe's row what is not known yet.
func (s *Session) add(r engine.Record) {
	s.Account, s.Client = cmp.Or(s.Account, r["account"]), cmp.Or(s.Client, r["client"])
	s.Database, s.sql = cmp.Or(s.Database, r["database"]), cmp.Or(s.sql, r["statement"])
	s.IsOwnAccount = s.IsOwnAccount || r["is_own_account"] == "1"
	s.IsActive, s.IsIdle = s.IsActive || r["state"] == "active", s.IsIdle || r["state"] == "idle"
	s.Age = cmp.Or(s.Age, Seconds(r["seconds"]))
	if age := r["transaction_seconds"]; age != "" {
		s.InTransaction, s.TransactionAge = true, Seconds(age)
	}
	if r["waits_for_lock"] == "1" {
		s.WaitsForLock, s.Wait = true, cmp.Or(r["wait"], s.Wait)
		if s.IsIdle { // it has begun a statement since the first probe
			s.IsIdle, s.IsActive, s.Age, s.sql = false, true, 0, ""
		}
	}
	s.Wait = cmp.Or(s.Wait, r["wait"])
}

// Statement is what the session runs, or ran last, without its literals.
func (s *Session) Statement(maxBytes int) string {
	if s.sql == "" {
		return ""
	}
	return s.dialect.WithoutLiterals(s.sql, maxBytes)
}

// Summary says whose the session is, and what it has been doing for how long.
func (s *Session) Summary() phrase.Phrase {
	account := label(s.Account)
	if s.IsOwnAccount {
		account = phrase.New("this account")
	}
	parts := []phrase.Phrase{account, label(s.Client)}
	if s.Database != "" {
		parts = append(parts, phrase.New("database %s", label(s.Database)))
	}
	switch {
	case s.IsIdle && s.InTransaction:
		parts = append(parts, phrase.New("idle in transaction %s", Age(s.Age)))
	case s.IsIdle:
		parts = append(parts, phrase.New("idle %s", Age(s.Age)))
	case s.IsActive:
		parts = append(parts, phrase.New("running %s", Age(s.Age)))
	}
	if s.TransactionAge > s.Age+time.Second {
		parts = append(parts, phrase.New("transaction open %s", Age(s.TransactionAge)))
	}
	if s.WaitsForLock {
		parts = append(parts, phrase.New("waits for %s", lockName(s.Wait)))
	} else {
		parts = append(parts, label(s.Wait))
	}
	return phrase.Join(", ", parts...)
}

// Phrase implements phrase.Speaker. It describes the session inside a sentence.
func (s *Session) Phrase() phrase.Phrase {
	const maxStatementBytes = 200
	text, sql := phrase.New("session %s", s.ID), phrase.Quote(s.Statement(maxStatementBytes))
	if summary := s.Summary(); !summary.IsZero() {
		text = phrase.New("session %s (%s)", s.ID, summary)
	}
	switch {
	case sql == "":
		return text
	case s.IsIdle:
		return phrase.New("%s, which last ran: %s", text, sql)
	}
	return phrase.New("%s, which runs: %s", text, sql)
}

// Roots returns the sessions at the head of its queue, which wait for nobody. A deadlock has none.
func (s *Session) Roots() (roots []*Session) {
	seen := map[*Session]bool{s: true}
	for queue := slices.Clone(s.BlockedBy); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !seen[next] {
			seen[next], queue = true, append(queue, next.BlockedBy...)
			if len(next.BlockedBy) == 0 {
				roots = append(roots, next)
			}
		}
	}
	return roots
}

// OldestFirst orders sessions by how long they may have held a lock.
func OldestFirst(a, b *Session) int {
	return cmp.Or(cmp.Compare(b.heldFor(), a.heldFor()), len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID))
}

func (s *Session) heldFor() time.Duration { return max(s.Age, s.TransactionAge) }

// lockName words the kinds of lock that our own queries name. Any other is in the server's words.
func lockName(wait string) phrase.Phrase {
	switch wait {
	case "":
		return phrase.New("lock")
	case "row lock":
		return phrase.New("row lock")
	case "advisory lock":
		return phrase.New("advisory lock")
	case "older transaction":
		return phrase.New("older transaction")
	}
	return label(wait)
}

// label is a name that another client has chosen.
func label(text string) phrase.Phrase {
	if text == "" {
		return phrase.Phrase{}
	}
	return phrase.New("%s", phrase.Quote(display.Visible(display.Shorten(text, maxLabelBytes))))
}

// Seconds reads a probe's number of seconds.
func Seconds(number string) time.Duration {
	seconds, _ := strconv.ParseFloat(number, 64)
	return time.Duration(max(seconds, 0) * float64(time.Second))
}

// Age writes a time in its two largest units.
func Age(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm%ds", d/time.Minute, d%time.Minute/time.Second)
	case d < day:
		return fmt.Sprintf("%dh%dm", d/time.Hour, d%time.Hour/time.Minute)
	}
	return fmt.Sprintf("%dd%dh", d/day, d%day/time.Hour)
}
