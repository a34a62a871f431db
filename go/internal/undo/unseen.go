package undo

import (
	"context"
	"errors"
	"slices"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/relation"
)

// A foreign key reaches the children that the account may not see, as under row security. An undo must take none along.

// noteUnseen lets an undo go on without a look at some children if the server will refuse it for them, or count them.
func (s *session) noteUnseen(p *plan, key *relation.ForeignKey) error {
	switch {
	case s.how.SuspendsForeignKeys:
		return mayHaveChildren(key)
	case key.OnDelete != relation.NoAction || key.OnUpdate != relation.NoAction:
		p.unseen = append(p.unseen, key)
	}
	return nil
}

func mayHaveChildren(key *relation.ForeignKey) error {
	return fault.New(fault.UndoConflict, "the account may not see all rows of %s, which could have come to reference "+
		"those of %s since the change.", visible(key.Child.Name), visible(key.Parent.Name))
}

// restoreSparingUnseen fails if the server has altered more rows of those tables than the plan names.
func (s *session) restoreSparingUnseen(ctx context.Context, p *plan) error {
	before, err := s.alteredUnseen(ctx, p)
	if err == nil {
		err = s.restore(ctx, p)
	}
	if err != nil {
		return err
	}
	after, err := s.alteredUnseen(ctx, p)
	if err != nil {
		return err
	}
	for i, key := range p.unseen {
		others := after[i] - before[i]
		for _, m := range slices.Concat(p.steps...) {
			if m.from != nil && m.table.facts.Name == key.Child {
				others--
			}
		}
		if others > 0 {
			return mayHaveChildren(key)
		}
	}
	return nil
}

func (s *session) alteredUnseen(ctx context.Context, p *plan) (counts []int64, _ error) {
	for _, key := range p.unseen {
		written, err := s.catalog.Written(ctx, &relation.Table{Name: key.Child})
		if errors.Is(err, relation.ErrUnsupported) {
			return nil, mayHaveChildren(key)
		} else if err != nil {
			return nil, err
		}
		counts = append(counts, written.Altered)
	}
	return counts, nil
}
