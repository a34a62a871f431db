package diagnose

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/lock"
	"dsh-dbhub-live/internal/phrase"
)

const (
	// The ages from which a session is a finding.
	longWait        = time.Second
	longIdle        = 10 * time.Second
	longStatement   = time.Minute
	costlyTime      = 10 * time.Second
	costlyShare     = 0.25
	mostOfEachKind  = 5
	criticalWaiting = 10 * time.Second
)

type severity uint8

const (
	low severity = iota
	medium
	high
	critical
)

func (s severity) Phrase() phrase.Phrase {
	return []phrase.Phrase{phrase.New("low"), phrase.New("medium"), phrase.New("high"), phrase.New("critical")}[s]
}

type finding struct {
	kind     string
	severity severity
	// weight ranks the findings of one kind.
	weight float64
	table  string
	// evidence says what is wrong. The fix is SQL, advice or both.
	evidence, advice phrase.Phrase
	sql              string
}

func (f finding) line() phrase.Phrase {
	// The numbers make the format a key of its own, which Chinese punctuates differently.
	line := phrase.New("%[1]s: %[2]s", f.severity.Phrase(), f.evidence)
	if fix := phrase.Join(" -- ", phrase.Plain(f.sql), f.advice); !fix.IsZero() {
		return phrase.New("%s. Fix: %s", line, fix)
	}
	return line
}

// Health lists what is wrong with the database, worst first.
func Health(ctx context.Context, conn engine.Conn, r Request) (Report, error) {
	report := Report{Count: func(n int) phrase.Phrase { return phrase.Count(n, "finding") }}
	if err := checkSupported(conn); err != nil {
		return report, err
	}
	activity, err := lock.Look(ctx, conn)
	if err != nil {
		return report, err
	}
	findings, unseen, err := examine(ctx, conn, activity, r)
	if err != nil {
		return report, err
	}
	ofKind, folded, listsAll := map[string]int{}, 0, r.IsFull || r.Pattern != ""
	for _, f := range findings {
		if !matches(f.line(), r.Pattern) || r.Table != "" && !strings.EqualFold(f.table, r.Table) {
			continue
		}
		if ofKind[f.kind]++; ofKind[f.kind] > mostOfEachKind && !listsAll {
			folded++
		} else {
			report.Lines = append(report.Lines, f.line())
		}
	}
	if folded > 0 {
		report.Notes = append(report.Notes, phrase.New("%d lesser ones of these kinds show with detail_level full", folded))
	}
	report.Notes = append(report.Notes, notSeen(unseen))
	return report, nil
}

// examine puts the worst finding first.
func examine(
	ctx context.Context, conn engine.Conn, activity *lock.Activity, r Request,
) (findings []finding, unseen engine.Unseen, _ error) {
	if waiter, hasSessions := conn.(engine.Waiter); hasSessions {
		findings, unseen = troubledSessions(activity, waiter), activity.Unseen
	}
	// These come before our own queries have added to them.
	statements, err := costs(ctx, conn, r, &unseen)
	if err != nil {
		return nil, nil, err
	}
	for _, c := range statements {
		if c.share >= costlyShare && c.time >= costlyTime {
			findings = append(findings, finding{kind: "costly", severity: medium, weight: c.share,
				evidence: phrase.New("costly statement, %s", c.line(r)), advice: phrase.New("EXPLAIN it")})
		}
	}
	records, err := look(ctx, conn, engine.Health, r, &unseen)
	for _, record := range withoutConflicts(records) {
		findings = append(findings, judge(record, r.Quote))
	}
	slices.SortStableFunc(findings, func(a, b finding) int {
		return cmp.Or(cmp.Compare(b.severity, a.severity), strings.Compare(a.kind, b.kind), cmp.Compare(b.weight, a.weight),
			strings.Compare(a.evidence.String(), b.evidence.String()))
	})
	return findings, unseen, err
}

// withoutConflicts leaves one finding on an index that is to go. It also keeps an index from being called unused if it
// covers a duplicate: the two fixes together would leave the duplicate's queries without any.
func withoutConflicts(records []engine.Record) []engine.Record {
	index := func(r engine.Record, column string) [3]string {
		return [3]string{r["schema_name"], r["table_name"], r[column]}
	}
	goes, covers := map[[3]string]bool{}, map[[3]string]bool{}
	for _, r := range records {
		if r["kind"] == "duplicate_index" {
			goes[index(r, "object")], covers[index(r, "other")] = true, true
		}
	}
	return slices.DeleteFunc(records, func(r engine.Record) bool {
		own := index(r, "object")
		return r["kind"] == "unused_index" && (goes[own] || covers[own]) || r["kind"] == "bloated_index" && goes[own]
	})
}

func troubledSessions(activity *lock.Activity, waiter engine.Waiter) (findings []finding) {
	isSaid := map[*lock.Session]bool{}
	add := func(s *lock.Session, kind string, severity severity, weight time.Duration, evidence phrase.Phrase) {
		isSaid[s] = true
		findings = append(findings, finding{kind: kind, severity: severity, weight: weight.Seconds(), evidence: evidence,
			sql: waiter.EndSession(s.ID)})
	}
	for _, q := range queues(activity) {
		longest := slices.MaxFunc(q.waiters, func(a, b *lock.Session) int { return cmp.Compare(a.Age, b.Age) })
		evidence := phrase.New("%s blocked by %s", phrase.Count(len(q.waiters), "session"), q.root.Phrase())
		if longest.IsGuess {
			evidence = phrase.New("%s probably blocked by %s", phrase.Count(len(q.waiters), "session"), q.root.Phrase())
		}
		switch {
		case longest.Age >= criticalWaiting:
			add(q.root, "blocker", critical, longest.Age, evidence)
		case longest.Age >= longWait, !longest.IsActive: // its age is hidden
			add(q.root, "blocker", high, longest.Age, evidence)
		}
	}
	for _, s := range activity.Sessions {
		switch {
		case isSaid[s], len(s.Roots()) > 0:
		case s.WaitsForLock && s.Age >= longWait:
			add(s, "blocked", high, s.Age, phrase.New("blocked %s", s.Phrase()))
		case s.IsIdle && s.InTransaction && s.Age >= longIdle:
			add(s, "idle", high, s.Age, phrase.New("idle transaction in %s", s.Phrase()))
		case s.IsActive && s.Age >= longStatement && s.Account != "": // the server's own work, such as a vacuum, has none
			add(s, "long", medium, s.Age, phrase.New("long statement in %s", s.Phrase()))
		}
	}
	return findings
}
