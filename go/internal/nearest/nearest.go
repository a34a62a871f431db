// Package nearest ranks real names by how like a mistyped one they are.
package nearest

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longestName is more bytes than any server allows in a name, and bounds the work of a comparison.
const longestName = 512

// Distance is how far a name is from the wanted one, whatever their case.
type Distance struct {
	// Slips is the same as Edits, except that a missing or extra prefix or suffix is one slip, however long.
	Slips int
	// Edits counts the characters to insert, delete or replace. It decides between names with as many slips.
	Edits int
}

// Between returns the distance from the wanted name to the nearest of an item's names, of which there is at least one.
func Between(wanted string, names ...string) Distance {
	wanted = strings.ToLower(wanted[:min(len(wanted), longestName)])
	distances := make([]Distance, len(names))
	for i, name := range names {
		name = strings.ToLower(name)
		edits := levenshtein.ComputeDistance(wanted, name)
		distances[i] = Distance{Slips: edits, Edits: edits}
		// "id" is inside too many names to mean anything.
		if min(len(name), len(wanted)) > len("id") && (strings.Contains(name, wanted) || strings.Contains(wanted, name)) {
			distances[i].Slips = min(edits, 1)
		}
	}
	return slices.MinFunc(distances, compare)
}

// IsTypoOf reports whether the distance is small enough for a typing mistake: one slip in three characters.
func (d Distance) IsTypoOf(wanted string) bool {
	return d.Slips <= (utf8.RuneCountInString(wanted[:min(len(wanted), longestName)])+2)/3
}

// Rank returns the nearest of the items that measure keeps, up to most of them. Equals stay in their order.
func Rank[T any](items []T, most int, measure func(T) (distance Distance, keep bool)) []T {
	type candidate struct {
		item     T
		distance Distance
	}
	var best []candidate
	for _, item := range items {
		if distance, keep := measure(item); keep {
			best = append(best, candidate{item, distance})
			slices.SortStableFunc(best, func(a, b candidate) int { return compare(a.distance, b.distance) })
			best = best[:min(len(best), most)]
		}
	}
	ranked := make([]T, len(best))
	for i, c := range best {
		ranked[i] = c.item
	}
	return ranked
}

func compare(a, b Distance) int { return cmp.Or(a.Slips-b.Slips, a.Edits-b.Edits) }
