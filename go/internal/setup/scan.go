package setup

import (
	"context"

	"dsh-dbhub-live/internal/discover"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/source"
)

// Candidate is what may be shown of a connection found in the project.
type Candidate struct {
	File     string        `json:"file"`
	Name     string        `json:"name,omitempty"`
	Engine   source.Engine `json:"engine"`
	Host     string        `json:"host"`
	Port     int           `json:"port"`
	Database string        `json:"database"`
	// Label is the target as it is shown everywhere else.
	Label string `json:"-"`
	// LacksPassword means that the file has a placeholder for it.
	LacksPassword bool `json:"-"`
}

// Scan looks through the project's files or, with mise, runs mise env. It dials nothing.
func Scan(ctx context.Context, caller door.Caller, mise bool) (candidates []Candidate, notes []phrase.Phrase) {
	found := scan(ctx, caller, mise)
	candidates = make([]Candidate, len(found.Candidates))
	for i, c := range found.Candidates {
		candidates[i] = Candidate{
			File: c.File, Name: c.Name, Label: c.Target.String(), LacksPassword: c.LacksPassword,
			Engine: c.Target.Engine, Host: c.Target.Host, Port: c.Target.Port, Database: c.Target.Database,
		}
	}
	return candidates, scanNotes(found)
}

func scan(ctx context.Context, caller door.Caller, mise bool) discover.Result {
	if mise {
		return discover.Mise(ctx, caller.Workspace)
	}
	return discover.Scan(ctx, caller.Workspace)
}

func numbered(found discover.Result, number int) (draft, error) {
	if number < 1 || number > len(found.Candidates) {
		return draft{}, fault.New(fault.InvalidInput, "the scan has no candidate %d. Choose one that it lists.", number)
	}
	return draft{found.Candidates[number-1].Target, found.Candidates[number-1].Login}, nil
}

func scanNotes(found discover.Result) []phrase.Phrase {
	notes := registry.ProblemNotes(found)
	if found.Truncated {
		notes = append(notes, phrase.New("The project is large, so the scan stopped early."))
	}
	return notes
}
