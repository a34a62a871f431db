package preview

import (
	"cmp"
	"context"

	"dsh-dbhub-live/internal/change"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/hazard"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/txn"
)

// Limits holds, by a statement's index, how far it may go. A statement whose count was not certain has no limit.
type Limits map[int]Limit

// Limit is what was shown of a statement.
type Limit struct {
	Shown Extent
	// Extra is what may be counted twice, since new rows and those in their way are both counted.
	Extra Extent
	// MayCascade means that cascades could reach more rows than were shown, so that only Own can be held to.
	MayCascade bool
}

// Extent is how many rows a statement reaches: by the server's count, and with its cascades and the writes in its WITH.
type Extent struct{ Own, All int64 }

// Overruns is why a script has been rolled back with PREVIEW_STALE before.
type Overruns struct {
	// Reached holds, by index, how far the statements went that outgrew their counts.
	Reached map[int]Extent
	// BrokePromise means that rows could not be kept, although the question said that they would be.
	BrokePromise bool
}

func limitsOf(script []*statement.Statement, jobs []*job) Limits {
	limits, isOpen := Limits{}, map[int]bool{}
	for _, j := range jobs {
		index := j.step.Number - 1
		st, limit := script[index], limits[index]
		isCertain := (j.Rows.Is == Exact || j.Rows.Is == ForNow && j.onlyFalls) && j.drift != change.AtRandom
		// A batch's count takes in its other statements, and those of its triggers.
		if st.Dialect().Batches && isCertain && !isOpen[index] {
			_, rest := change.Read(st)
			isCertain = len(j.Triggers) == 0 && change.IsInert(rest) && !rest.Has("select") && !j.change.IsConditional
		}
		limit.add(j)
		limits[index], isOpen[index] = limit, isOpen[index] || !isCertain
	}
	for index, open := range isOpen {
		if open {
			delete(limits, index)
		}
	}
	return limits
}

func (l *Limit) add(j *job) {
	l.Shown.Own, l.Shown.All = l.Shown.Own+j.Rows.N, l.Shown.All+j.Rows.N
	if j.OnCollision != change.Fail && j.table != nil {
		l.Extra.All += j.Rows.N * int64(len(cmp.Or(j.beneath, j).table.Uniques))
	}
	if j.OnCollision > change.Skip && j.change.Statement.Dialect().Changes.CountsCollisions {
		l.Extra.Own += j.Rows.N * j.mostCollisions()
	}
	l.MayCascade = l.MayCascade || j.table == nil || j.cascadesFollow > 0 || j.change.Conflict.Action == change.Replace &&
		j.Kind == change.Update || j.reach == nil && j.Kind != change.Insert
	for _, c := range j.Cascades {
		reached := c.Deleted.plus(c.Changed)
		l.Shown.All, l.MayCascade = l.Shown.All+reached.N, l.MayCascade || reached.Is != Exact
	}
}

// mostCollisions is how many rows can be in the way of one that is inserted.
func (j *job) mostCollisions() int64 {
	if j.table == nil || j.OnCollision != change.Replace {
		return 1
	}
	return int64(len(cmp.Or(j.beneath, j).table.Uniques))
}

// passedBy returns the rows that were reached and those that were shown, if the first are over a tenth more.
func (l Limit) passedBy(e Extent) (reached, shown int64, isPassed bool) {
	isOver := func(rows, most int64) bool { return rows > most+most/10 }
	if isOver(e.Own, l.Shown.Own+l.Extra.Own) {
		return e.Own, l.Shown.Own, true
	}
	return e.All, l.Shown.All, !l.MayCascade && isOver(e.All, l.Shown.All+l.Extra.All)
}

// Hook fails a statement that has changed over a tenth more rows than were shown, and so rolls it back. It tells note
// how far that went, and must come after the hook that keeps the rows.
func (limits Limits) Hook(note func(index int, reached Extent)) txn.Hook {
	return txn.Hook{After: func(_ context.Context, step *txn.Step) error {
		limit, isLimited := limits[step.Index]
		extent := Extent{step.Affected, step.Reached}
		reached, shown, isPassed := limit.passedBy(extent)
		if !isLimited || !isPassed {
			return nil
		}
		note(step.Index, extent)
		return fault.New(fault.PreviewStale, "the statement reached %s, and the user approved %s. The data may have "+
			"changed since the preview. Send it again, and the user is shown the new count.",
			Exactly(reached).rows(), Exactly(shown).rows())
	}}
}

// Recall shows, and so allows, what the script reached before and its counts still miss. A query can see fewer rows
// than a write does, as under row security, and the write would otherwise be rolled back every time.
// For the same reason, an undo that could not be kept is not promised again.
func (p Preview) Recall(earlier Overruns) {
	for _, step := range p.Steps {
		if earlier.BrokePromise && step.IsPromised {
			step.verdict.IsSure = false
			step.Undo, step.IsPromised = step.verdict.Phrase(), false
		}
		limit, isLimited := p.Limits[step.Number-1]
		extent := earlier.Reached[step.Number-1]
		reached, _, isPassed := limit.passedBy(extent)
		if !isLimited || !isPassed {
			continue
		}
		text := phrase.New("When it was last sent, it reached %s and was rolled back. The count here may miss some.",
			Exactly(reached).rows())
		step.Warnings = append(step.Warnings, Warning{text, hazard.Destroys, reached})
		limit.Shown = Extent{max(limit.Shown.Own, extent.Own), max(limit.Shown.All, extent.All)}
		p.Limits[step.Number-1] = limit
	}
}
