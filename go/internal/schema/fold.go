package schema

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/phrase"
)

// identity tells an object from the others of its type.
type identity struct {
	parent path
	name   string
	// owner is the extension, virtual table or partitioned table that it belongs to, unless it is the user's own.
	owner string
}

type object interface{ identity() identity }

// lookup runs a query that sorts the user's own objects first.
type lookup[T object] func(ctx context.Context, c *Catalog, f filter, w window) ([]T, error)

// list returns the search's window of what a query finds, and of the objects that were found by their notes.
// The whole list is read only if the window reaches those, or the objects that are folded.
func list[T object](ctx context.Context, s *search, run lookup[T], noted ...T) ([]T, error) {
	found, err := run(ctx, s.Catalog, s.filter, s.window)
	isFull := s.window.limit > 0 && len(found) > s.window.limit
	endsWithOwn := len(found) > 0 && found[len(found)-1].identity().owner == ""
	if err != nil || endsWithOwn && (isFull || len(noted) == 0) {
		return found, err
	}
	if isFull || s.window.offset > 0 {
		if found, err = run(ctx, s.Catalog, s.filter, window{}); err != nil {
			return nil, err
		}
	}
	for _, other := range noted {
		if !slices.ContainsFunc(found, func(o T) bool { return o.identity() == other.identity() }) {
			found = append(found, other)
		}
	}
	return cut(fold(s, found), s.window), nil
}

// fold counts the objects that are not the user's own, and returns the rest. It keeps those that the request asks for
// by name, and all of them if a pattern or a schema finds nothing else.
func fold[T object](s *search, all []T) []T {
	var own, owned []T
	for _, o := range all {
		if o.identity().owner == "" {
			own = append(own, o)
		} else {
			owned = append(owned, o)
		}
	}
	keepsAll := s.chosen != nil || len(own) == 0 && !s.isOneOfAll && (s.hasPattern() || s.named != "")
	name := strings.ReplaceAll(s.Pattern, `\`, "")
	isNamed := func(o T) bool { return strings.EqualFold(o.identity().name, name) }
	namesOwn := slices.ContainsFunc(own, isNamed)
	for _, o := range owned {
		if keepsAll || !namesOwn && isNamed(o) {
			own = append(own, o)
		} else {
			s.folded[o.identity().owner]++
		}
	}
	return own
}

// foldedNote counts what each owner has, the largest first.
func foldedNote(folded map[string]int) phrase.Phrase {
	if len(folded) == 0 {
		return phrase.Phrase{}
	}
	owners := slices.SortedFunc(maps.Keys(folded), func(a, b string) int {
		return cmp.Or(folded[b]-folded[a], cmp.Compare(a, b))
	})
	counts := each(owners, func(owner string) phrase.Phrase {
		return phrase.New("%d of %s", folded[owner], display.Visible(owner))
	})
	return phrase.New("folded, and found by name: %s", phrase.Some(counts, mostNamed))
}

// mostNamed is how many things a note names before it counts the rest.
const mostNamed = 8
