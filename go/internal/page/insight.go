package page

import (
	"context"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/inspect"
	"dsh-dbhub-live/internal/view"
	"dsh-dbhub-live/internal/words"
)

const mostProblemsOfAKind = 200

type neighboursRequest struct {
	Source string            `json:"source"`
	Table  inspect.TableName `json:"table"`
}

func (p page) neighbours(ctx context.Context, caller door.Caller, r neighboursRequest) (inspect.Neighbourhood, error) {
	return p.app.Inspector.Neighbours(ctx, caller, r.Source, r.Table)
}

type healthRequest struct {
	Source string `json:"source"`
}

// Health is what is wrong with a database, worst first, and who blocks whom there.
type Health struct {
	Problems list[Problem] `json:"problems"`
	// MoreProblems counts the lesser ones that are left out.
	MoreProblems int `json:"moreProblems"`
	// Blocking is a tree, in which each session is followed by those that wait behind it.
	Blocking list[BlockingSession] `json:"blocking"`
	// NotSeen says what the account may not see.
	NotSeen *words.Text `json:"notSeen,omitempty"`
}

// Problem is a finding about a database. Its fix is SQL, advice, both or neither.
type Problem struct {
	Kind     string      `json:"kind"`
	Severity string      `json:"severity"`
	Evidence words.Text  `json:"evidence"`
	SQL      string      `json:"sql,omitempty"`
	Advice   *words.Text `json:"advice,omitempty"`
}

// BlockingSession waits for a lock, or holds one that another waits for.
type BlockingSession struct {
	ID string `json:"id"`
	// Depth is 0 at the head of a queue.
	Depth     int          `json:"depth"`
	IsWaiting bool         `json:"isWaiting"`
	BlockedBy list[string] `json:"blockedBy"`
	// IsGuess means that the server did not tell whom it waits for.
	IsGuess bool        `json:"isGuess"`
	Summary *words.Text `json:"summary,omitempty"`
	// Statement has no literals.
	Statement string `json:"statement,omitempty"`
	// Ending is the SQL that would end the session.
	Ending string `json:"ending,omitempty"`
}

func (p page) health(ctx context.Context, caller door.Caller, request healthRequest) (Health, error) {
	checkup, err := p.app.Inspector.Checkup(ctx, caller, request.Source)
	health, ofKind := Health{NotSeen: view.Optional(checkup.NotSeen)}, map[string]int{}
	for _, f := range checkup.Findings {
		if ofKind[f.Kind]++; ofKind[f.Kind] > mostProblemsOfAKind {
			health.MoreProblems++
			continue
		}
		health.Problems = append(health.Problems,
			Problem{f.Kind, f.Severity, view.Line(f.Evidence), f.SQL, view.Optional(f.Advice)})
	}
	for _, w := range checkup.Blocking {
		health.Blocking = append(health.Blocking, BlockingSession{
			w.ID, w.Depth, w.IsWaiting, w.BlockedBy, w.IsGuess, view.Optional(w.Summary),
			display.Visible(w.Statement), w.Ending,
		})
	}
	return health, err
}
