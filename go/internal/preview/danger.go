package preview

import (
	"context"
	"slices"

	"dsh-dbhub-live/internal/capture"
	"dsh-dbhub-live/internal/hazard"
	"dsh-dbhub-live/internal/lineage"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
)

// findHazards gives each step its warnings. Once the time is up, they go by the text alone.
func (b *builder) findHazards(ctx context.Context, steps []*Step) {
	ended, cancel := context.WithCancel(ctx)
	cancel()
	for i, step := range steps {
		st, lookUps := step.Statement, ctx
		if b.isLost(step) {
			lookUps = ended
		}
		if i == 0 || steps[i-1].Statement != st {
			for _, found := range hazard.Find(lookUps, b.Conn, st) {
				step.Warnings = append(step.Warnings, Warning{found.Text, found.Harm, found.Rows})
			}
		}
		// A batch has one warning for all its statements, so each of its changes is asked by itself.
		if len(step.Code) < len(st.Code()) && len(step.Effects) > 0 {
			if alone, err := st.Derive(st.SQLOf(step.Code)); err == nil {
				st = alone
			}
		} else if len(step.Code) < len(st.Code()) && slices.ContainsFunc(steps[i+1:], hasOwnWarning(st)) {
			continue
		}
		isSaid := slices.ContainsFunc(step.Warnings, func(w Warning) bool { return w.Harm == hazard.Destroys })
		if warning := st.Warning(); !warning.IsZero() && !isSaid {
			step.Warnings = slices.Insert(step.Warnings, 0, Warning{Text: phrase.New("%s.", warning), Harm: hazard.Destroys})
		}
	}
}

// hasOwnWarning reports whether a change of the batch is what the batch's warning is about.
func hasOwnWarning(batch *statement.Statement) func(*Step) bool {
	warning := batch.Warning().String()
	return func(step *Step) bool {
		if step.Statement != batch {
			return false
		}
		alone, err := batch.Derive(batch.SQLOf(step.Code))
		return err == nil && alone.Warning().String() == warning
	}
}

// judgeUndo returns, for each step, whether the catalog lets it be undone.
func (b *builder) judgeUndo(ctx context.Context, steps []*Step) []capture.Verdict {
	verdicts, first := make([]capture.Verdict, len(steps)), map[string]int{}
	var repeats []int
	for i, step := range steps {
		_, isRepeat := first[step.shape()]
		switch {
		case i > 0 && steps[i-1].Number == step.Number:
		case isRepeat && len(step.Effects) > 0:
			repeats = append(repeats, i)
		case ctx.Err() != nil && len(step.Effects) > 0:
			first[step.shape()], verdicts[i].Keeps = i, true
		default:
			first[step.shape()], verdicts[i] = i, capture.Judge(ctx, b.catalog, b.script, step.Number-1)
		}
	}
	// Its values or its neighbours may set a repeat apart, so nothing is promised for a shape with one left unjudged.
	isUnsure := map[string]bool{}
	within(ctx, 0.2, func(ctx context.Context) {
		for _, i := range repeats {
			if shape := steps[i].shape(); ctx.Err() != nil {
				verdicts[i], isUnsure[shape] = verdicts[first[shape]], true
			} else {
				verdicts[i] = capture.Judge(ctx, b.catalog, b.script, steps[i].Number-1)
			}
		}
	})
	for i, step := range steps {
		if i > 0 && steps[i-1].Number == step.Number {
			verdicts[i] = verdicts[i-1]
		}
		verdicts[i].IsSure = verdicts[i].IsSure && !isUnsure[step.shape()]
	}
	return verdicts
}

// sayUndo words the verdicts, now that it is known how many rows the call would have to keep.
func sayUndo(steps []*Step, verdicts []capture.Verdict) {
	var counted, possible int64
	for _, step := range steps {
		if len(step.Effects) > 0 {
			counted, possible = counted+step.rowsCounted(), possible+step.harm().rows
		}
	}
	for i, step := range steps {
		verdict := verdicts[i].Within(counted)
		verdict.IsSure = verdict.IsSure && verdict.Within(possible).IsSure
		step.judge(verdict)
	}
}

func (s *Step) judge(verdict capture.Verdict) {
	s.verdict, s.Undo, s.IsPromised = verdict, verdict.Phrase(), verdict.IsPromise()
	s.IsFinal = !verdict.Keeps && !s.Undo.IsZero()
}

// copies says which masked columns the script would copy to where they are not masked.
func (b *builder) copies(ctx context.Context, steps []*Step) []phrase.Phrase {
	// A statement that only repeats an earlier one with other values copies nothing new, unless a name has changed.
	var script []*statement.Statement
	isTraced := map[string]bool{}
	for i, step := range steps {
		if len(step.Effects) == 0 || step.Statement.Dialect().Batches {
			clear(isTraced)
		}
		if !isTraced[step.shape()] && (i == 0 || steps[i-1].Statement != step.Statement) {
			script = append(script, step.Statement)
		}
		isTraced[step.shape()] = true
	}
	trace, err := lineage.Trace(ctx, b.Conn, b.Masker, script...)
	if err != nil {
		return []phrase.Phrase{phrase.New("Whether it copies a masked column elsewhere could not be looked up.")}
	}
	return trace.Copies()
}
