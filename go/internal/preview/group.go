package preview

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/change"
	"dsh-dbhub-live/internal/hazard"
	"dsh-dbhub-live/internal/phrase"
)

// group is steps that are shown as one. The most harmful comes first, and is the one whose text is shown.
type group []*Step

// folding is how readily steps are grouped.
type folding uint8

const (
	asWritten folding = iota // only more than a few that differ in nothing but their values
	byShape                  // any that do
	byTable                  // any that change the rows of the same tables in the same way
)

// arrange groups the steps. The most harmful group comes first, then those with a warning, and then the rest in the
// order in which they run. Where only some can be shown, settings come last, since a dump starts with a dozen.
func arrange(steps []*Step, how folding) (groups []group) {
	const few = 5
	keys, sizes := make([]string, len(steps)), map[string]int{}
	for i, step := range steps {
		keys[i] = step.likeness(how)
		sizes[keys[i]]++
	}
	places := map[string]int{}
	for i, step := range steps {
		if at, isOpen := places[keys[i]]; isOpen && (how > asWritten || sizes[keys[i]] > few) {
			groups[at] = append(groups[at], step)
		} else {
			places[keys[i]], groups = len(groups), append(groups, group{step})
		}
	}
	if len(groups) == 0 {
		return nil
	}
	for i, g := range groups {
		groups[i] = sortedByHarm(g, (*Step).harm)
	}
	worst := sortedByHarm(groups, group.harm)[0][0]
	return sortedByHarm(groups, func(g group) harm {
		switch {
		case g[0] == worst:
			return harm{level: irreparable + 1}
		case g[0].worstWarning() > hazard.Minor:
			return g.harm()
		case how == byTable && g[0].setting() != "":
			return harm{level: harmless - 2}
		}
		return harm{level: harmless - 1}
	})
}

// sortedByHarm puts the most harmful first, and keeps the order of equals.
func sortedByHarm[T any](items []T, harmOf func(T) harm) []T {
	harms, places := make([]harm, len(items)), make([]int, len(items))
	for i, item := range items {
		harms[i], places[i] = harmOf(item), i
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Or(harms[b].compare(harms[a]), a-b) })
	sorted := make([]T, len(items))
	for i, place := range places {
		sorted[i] = items[place]
	}
	return sorted
}

// likeness is the same for steps that may be shown as one. A warning is never folded into a step that lacks it.
func (s *Step) likeness(how folding) string {
	key := []string{strconv.Itoa(int(s.worstWarning())), strconv.Itoa(len(s.Warnings)), s.Undo.String()}
	for _, effect := range s.Effects {
		key = append(key, effect.identity())
	}
	if s.Statement != nil && (how < byTable || len(s.Effects) == 0) {
		key = append(key, s.shape())
	}
	return strings.Join(key, "\x00")
}

func (e *Effect) identity() string {
	return e.verb() + strconv.Itoa(int(e.Kind)) + strconv.Itoa(int(e.OnCollision)) + e.Table
}

func (e *Effect) verb() string {
	return cmp.Or(e.Verb, [...]string{change.Insert: "INSERT", change.Update: "UPDATE", change.Delete: "DELETE"}[e.Kind])
}

// harm ranks what is at stake.
type harm struct {
	level int
	rows  int64
	kind  change.Kind
}

// The levels of harm.
const (
	harmless    = iota // reads, settings and transaction control
	additive           // inserts
	altering           // the rest, ranked by its rows
	irreparable        // DROP, TRUNCATE and KILL
)

func (h harm) compare(other harm) int {
	return cmp.Or(h.level-other.level, cmp.Compare(h.rows, other.rows), cmp.Compare(h.kind, other.kind))
}

func (s *Step) harm() (h harm) {
	isHarmless := s.Statement != nil && (s.Statement.IsRead() || s.Statement.Control().IsTransactionControl())
	if len(s.Effects) == 0 && !isHarmless {
		h.level = altering
	}
	for _, e := range s.Effects {
		h.level, h.kind = max(h.level, additive), max(h.kind, e.Kind)
		if e.Kind != change.Insert || e.OnCollision > change.Skip && !e.Collisions.isNone() {
			h.level = altering
		}
		// What could not be counted may be the whole table, however large that is. So may a DELETE of the rows that an
		// earlier statement marks.
		if e.Rows.Is == Unknown && e.Kind != change.Insert || e.Rows == (Count{0, ForNow}) && e.Kind == change.Delete {
			const unknownSize = 1 << 40
			h.rows += cmp.Or(e.TableRows.N, unknownSize)
		}
	}
	h.rows += s.rowsCounted()
	for _, w := range s.Warnings {
		if h.rows = max(h.rows, w.Rows); w.Harm >= hazard.EndsSession && len(s.Effects) == 0 {
			h.level = irreparable
		}
	}
	return h
}

// harm takes the steps that there was no time to count for as large as those that were counted.
func (g group) harm() harm {
	h := g[0].harm()
	var rows, counted int64
	for _, step := range g {
		if !slices.ContainsFunc(step.Effects, func(e *Effect) bool { return e.Rows.Is == Unknown }) {
			rows, counted = rows+step.harm().rows, counted+1
		}
	}
	if counted > 0 {
		h.rows = rows + rows/counted*(int64(len(g))-counted)
	}
	return h
}

func (s *Step) worstWarning() (worst hazard.Harm) {
	for _, w := range s.Warnings {
		worst = max(worst, w.Harm)
	}
	return worst
}

// rowsCounted adds up the rows that the step is known to change, with those of its cascades.
func (s *Step) rowsCounted() (rows int64) {
	for _, e := range s.Effects {
		rows += e.Rows.N
		for _, c := range e.Cascades {
			rows += c.Deleted.N + c.Changed.N
		}
	}
	return rows
}

// effects adds up what the steps do. They have the same effects in the same order, or they would not be a group.
func (g group) effects() []Effect {
	sums := make([]Effect, len(g[0].Effects))
	for i := range sums {
		sum := &sums[i]
		*sum = *g[0].Effects[i]
		sum.Sample, sum.Cascades = slices.Clone(sum.Sample), slices.Clone(sum.Cascades)
		sum.Triggers, sum.Remarks = slices.Clone(sum.Triggers), slices.Clone(sum.Remarks)
		for _, step := range g[1:] {
			e := step.Effects[i]
			sum.Rows, sum.Collisions = sum.Rows.plus(e.Rows), sum.Collisions.plus(e.Collisions)
			sum.Sample = append(sum.Sample, e.Sample...)
			sum.Triggers = appendNew(sum.Triggers, e.Triggers...)
			sum.addCascades(e.Cascades)
			for _, remark := range e.Remarks {
				isSaid := func(other phrase.Phrase) bool { return formatOf(other) == formatOf(remark) }
				if !slices.ContainsFunc(sum.Remarks, isSaid) {
					sum.remark(remark)
				}
			}
		}
	}
	return sums
}

// formatOf is the same for phrases that differ only in their fields.
func formatOf(p phrase.Phrase) (formats string) {
	p.Word(func(format string) string {
		formats += format
		return format
	})
	return formats
}

func (e *Effect) addCascades(more []Cascade) {
	for _, c := range more {
		if at := slices.IndexFunc(e.Cascades, func(known Cascade) bool { return known.Table == c.Table }); at >= 0 {
			known := &e.Cascades[at]
			known.Deleted, known.Changed = known.Deleted.plus(c.Deleted), known.Changed.plus(c.Changed)
		} else {
			e.Cascades = append(e.Cascades, c)
		}
	}
}

func appendNew(list []string, more ...string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// numbers shows which statements the group holds, as in 1–60, 62.
func (g group) numbers() string {
	const mostRuns = 4
	numbers := make([]int, len(g))
	for i, step := range g {
		numbers[i] = step.Number
	}
	runs := runsOf(numbers, 0)
	if len(runs) > mostRuns {
		runs = append(runs[:mostRuns-1:mostRuns-1], "…", runs[len(runs)-1])
	}
	return strings.Join(runs, ", ")
}
