package query

import (
	"context"
	"slices"
	"time"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/mask"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/undo"
)

// Change is a write whose rows are kept.
type Change struct {
	ID     string    `json:"id"`
	Time   time.Time `json:"time"`
	Source string    `json:"source"`
	// State is committed, undone, or in doubt if the commit was not seen.
	State     string   `json:"state"`
	Undoes    string   `json:"undoes,omitempty"`
	UndoneBy  string   `json:"undoneBy,omitempty"`
	Rows      int      `json:"rows"`
	Tables    []string `json:"tables"`
	Statement string   `json:"statement"`
}

// Changes lists the latest changes to one source, or without a name to all of the caller's workspace.
func (r Runner) Changes(ctx context.Context, caller door.Caller, name string, limit int) ([]Change, error) {
	if limit < 1 {
		return nil, fault.New(fault.InvalidInput, "the limit is out of range. Give 1 or more.")
	}
	sources, err := r.sourcesNamed(ctx, caller, name)
	if err != nil {
		return nil, err
	}
	records, all := journal.Journal{Store: r.Registry.Store}, []Change{}
	records.Sweep()
	for _, src := range sources {
		kept, err := records.List(ctx, src.Handle)
		if err != nil {
			return nil, err
		}
		for _, change := range kept {
			all = append(all, describeChange(src.Connection, change))
		}
	}
	slices.SortStableFunc(all, func(a, b Change) int { return b.Time.Compare(a.Time) })
	return all[:min(len(all), limit)], nil
}

func (r Runner) sourcesNamed(ctx context.Context, caller door.Caller, name string) ([]registry.Source, error) {
	if name == "" {
		own, _, err := r.Registry.OwnSources(ctx, caller)
		return own, err
	}
	_, found, err := r.Registry.Lookup(ctx, caller, name)
	return []registry.Source{found}, err
}

func describeChange(connection source.Connection, kept journal.Change) Change {
	change := Change{
		ID: kept.ID, Time: kept.Time, Source: connection.Handle, State: "committed",
		Tables: []string{}, Undoes: kept.Undoes, UndoneBy: kept.UndoneBy,
		Statement: undo.Statement(kept, mask.New(connection, nil)), // it makes no stand-in, and so needs no key
	}
	if kept.UndoneBy != "" {
		change.State = "undone"
	} else if kept.IsInDoubt {
		change.State = "in doubt"
	}
	for i, table := range kept.Tables {
		if change.Rows += kept.Rows[i]; kept.Rows[i] > 0 && !slices.Contains(change.Tables, table.Name) {
			change.Tables = append(change.Tables, table.Name)
		}
	}
	return change
}
