package capture

import (
	"context"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/change"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/relation"
)

// mayReturn reports whether RETURNING would leave a statement as it is. Under row security it also holds the rows to
// the policies for SELECT, so that the statement might change fewer, or fail.
func (p *plan) mayReturn(ctx context.Context, part *part) (bool, error) {
	policy, err := p.catalog.Policy(ctx, part.table)
	return policy.ShowsAll || part.events() == relation.Insert && policy.ShowsInserted ||
		part.ReadsTarget(part.target, part.table.ColumnNames()), err
}

// noteCaveats says beforehand what an undo will say of a part's tables.
func (p *plan) noteCaveats(ctx context.Context, part *part) error {
	for i, effect := range part.reach.Effects {
		events := effect.Event()
		if i == 0 {
			events = part.events()
		} else if !slices.ContainsFunc(part.reach.Links, func(link relation.Link) bool { return link.To == i }) {
			continue
		}
		if err := p.notePolicy(ctx, effect.Table, events, i > 0); err != nil {
			return err
		}
		if err := p.noteStamps(ctx, effect.Table, events); err != nil {
			return err
		}
		if i > 0 || part.Kind != change.Insert || events != relation.Insert {
			p.noteUntyped(effect)
		}
	}
	return nil
}

// reverse returns what an undo does for these events.
func reverse(events relation.Event) relation.Event {
	reversed := events & relation.Update
	if events&relation.Insert != 0 {
		reversed |= relation.Delete
	}
	if events&relation.Delete != 0 {
		reversed |= relation.Insert
	}
	return reversed
}

func (p *plan) notePolicy(ctx context.Context, t *relation.Table, events relation.Event, isCascade bool) error {
	if !t.HasRowSecurity {
		return nil
	}
	p.isUnsure = true
	policy, err := p.catalog.Policy(ctx, t)
	if isCascade { // a foreign key is not bound by row security
		p.leaveOut(nil, phrase.New("what foreign keys do to rows of %s that row security hides or does not let the "+
			"account lock, if there are any", t.Name.Name))
	}
	if reverse(events)&^policy.Allows != 0 {
		p.gaps = append(p.gaps, gap{table: t, isSentence: true, why: phrase.New(
			"No policy on %s lets this role take the change back, so its undo needs another.", t.Name.Name)})
	}
	return err
}

func (p *plan) noteStamps(ctx context.Context, t *relation.Table, events relation.Event) error {
	if len(t.Fires(reverse(events)&^relation.Delete)) == 0 {
		return nil
	}
	_, lasting, err := p.catalog.Stamps(ctx, t)
	if len(lasting) > 0 {
		p.leaveOut(t, phrase.New("the old value of %s of %s, if a trigger sets that anew",
			strings.Join(lasting, ", "), t.Name.Name))
	}
	return err
}

func (p *plan) noteUntyped(effect relation.Effect) {
	for _, column := range effect.Table.Columns {
		isLost := effect.Deletes || effect.Changes([]string{column.Name})
		if isLost && !column.IsGenerated && p.rules.HidesTypes != nil && p.rules.HidesTypes(column.Field()) {
			p.leaveOut(effect.Table, phrase.New("the type of a DECIMAL or a TIMESTAMP within %s of %s, which comes "+
				"back as another that prints the same", column.Name, effect.Table.Name.Name))
		}
	}
}
