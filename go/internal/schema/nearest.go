package schema

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/fault"
)

const (
	mostNearest = 3
	// longestName is more bytes than any server allows, and bounds the work of a comparison.
	longestName = 512
)

// Nearest returns the real names closest to the one that a server missed in sql, ready to show.
func (c *Catalog) Nearest(ctx context.Context, missing fault.Missing, sql string) (near []string, err error) {
	s := &search{Catalog: c}
	if s.schemas, err = schemasQuery.run(ctx, c, filter{}, window{}); err != nil {
		return nil, err
	}
	s.chooseSchema("")
	// The statement may use a schema that is not searched unless it is named.
	sql = strings.ToLower(sql)
	for _, n := range s.schemas {
		name := strings.ToLower(n.name)
		if !slices.Contains(c.searched, n.name) && (mentions(sql, name+".") || mentions(sql, c.open+name+c.close+".")) {
			c.searched = append(c.searched, n.name)
		}
	}
	if name := nameIn(missing.Message); missing.Kind == fault.Table {
		near, err = c.nearestTables(ctx, name)
	} else {
		near, err = c.nearestColumns(ctx, name, sql)
	}
	return each(near, display.Visible), err
}

// nameIn picks the name out of a server's message, in whatever language: it is the
// first thing in quotes, or else the word with a dot in it, or else the last word.
func nameIn(message string) string {
	for _, pattern := range []string{`(?:^|\s)["'«»„]\s?(.+?)\s?["'«»“](?:$|[\s.,:])`, `["'“](.+?)["'”]`, `(\S+\.\S+)`, `(\S+)$`} {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(message); match != nil {
			return match[1][strings.LastIndexByte(match[1], '.')+1:]
		}
	}
	return ""
}

func (c *Catalog) nearestTables(ctx context.Context, name string) ([]string, error) {
	tables, err := tablesQuery.run(ctx, c, filter{}, window{})
	return nearest(name, tables, true, func(t table) (string, string) { return t.name, c.path(t.path) }), err
}

// nearestColumns looks only in the tables that sql mentions, where even a distant name helps.
func (c *Catalog) nearestColumns(ctx context.Context, name, sql string) ([]string, error) {
	tables, err := tablesQuery.run(ctx, c, filter{}, window{})
	tables = slices.DeleteFunc(tables, func(t table) bool { return !mentions(sql, strings.ToLower(t.name)) })
	if err != nil || len(tables) == 0 {
		return nil, err
	}
	columns, err := c.columns(ctx, filter{tables: namesOf(tables)}, window{})
	spell := func(col column) (string, string) { return col.name, c.path(col.table) + "." + c.quote(col.name) }
	if near := nearest(name, columns, true, spell); len(near) > 0 {
		return near, err
	}
	return nearest(name, columns, false, spell), err
}

// mentions reports whether the text is in sql, and not as part of a longer word.
func mentions(sql, text string) bool {
	for from := 0; text != ""; from++ {
		at := strings.Index(sql[from:], text)
		if at < 0 {
			break
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(sql[:from])
		after, _ := utf8.DecodeRuneInString(sql[from+len(text):])
		if endsWord(before) && (endsWord(after) || strings.HasSuffix(text, ".")) {
			return true
		}
	}
	return false
}

// nearest returns the labels of the items whose names are most like the wanted one.
func nearest[T any](wanted string, items []T, onlyAlike bool, spell func(T) (name, label string)) []string {
	type candidate struct {
		label           string
		distance, edits int
	}
	var best []candidate
	wanted = strings.ToLower(display.Shorten(wanted, longestName))
	tolerance := (utf8.RuneCountInString(wanted) + 2) / 3
	for _, item := range items {
		name, label := spell(item)
		name = strings.ToLower(name)
		edits := levenshtein.ComputeDistance(wanted, name)
		distance := edits
		// A missing prefix or suffix is one slip, but "id" is inside too many names to mean anything.
		if min(len(name), len(wanted)) > len("id") && (strings.Contains(name, wanted) || strings.Contains(wanted, name)) {
			distance = min(edits, 1)
		}
		if distance <= tolerance || !onlyAlike {
			best = append(best, candidate{label, distance, edits})
			slices.SortStableFunc(best, func(a, b candidate) int { return cmp.Or(a.distance-b.distance, a.edits-b.edits) })
			best = best[:min(len(best), mostNearest)]
		}
	}
	return each(best, func(c candidate) string { return c.label })
}
