package schema

import (
	"context"
	"slices"
	"time"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
)

// elsewhereLimit is the longest that an empty answer waits for matches elsewhere.
const elsewhereLimit = 2 * time.Second

var databasesQuery = query[string]{file: "databases", optional: true, add: childrenQuery.add}

// lookElsewhere names what a search that found nothing would find in the server's other schemas and databases.
// It is only a hint, so a failure leaves the answer as it is.
func (s *search) lookElsewhere(ctx context.Context) phrase.Phrase {
	if s.Offset > 0 || s.chosen != nil || s.ObjectType == "schema" && !s.hasPattern() {
		return phrase.Phrase{}
	}
	limit := elsewhereLimit
	if deadline, bounded := ctx.Deadline(); bounded {
		limit = min(limit, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	var others []string
	for _, n := range s.schemas {
		if n.standing != system && !slices.Contains(s.searched, n.name) {
			others = append(others, n.name)
		}
	}
	var found []phrase.Phrase
	if others != nil && len(others) <= mostBoundNames {
		found = s.matchesIn(ctx, s.conn, others, "")
	}
	databases, _ := databasesQuery.run(ctx, s.Catalog, filter{}, window{})
	neighbor, seesThem := s.conn.(engine.Neighbor)
	if !seesThem && databases != nil {
		names := each(databases, func(name string) phrase.Phrase { return phrase.Plain(display.Visible(s.quote(name))) })
		return phrase.New("this database has no tables; the server's others, each of which needs a connection of its own: %s",
			phrase.Some(names, mostNamed))
	}
	for _, name := range databases {
		if ctx.Err() == nil && len(found) <= mostNamed {
			found = append(found, s.matchesIn(ctx, neighbor.InDatabase(name), nil, s.quote(name)+".")...)
		}
	}
	if len(found) == 0 {
		return phrase.Phrase{}
	}
	if len(found) > mostNamed {
		found = append(found[:mostNamed], phrase.Plain("…"))
	}
	return phrase.New("elsewhere on the server: %s", phrase.Join(", ", found...))
}

// matchesIn returns the first few names that the request finds in some schemas, each after a prefix.
func (s *search) matchesIn(ctx context.Context, conn engine.Conn, schemas []string, prefix string) []phrase.Phrase {
	if s.ObjectType == "schema" || s.Table == "" && !s.hasPattern() {
		return nil
	}
	catalog := *s.Catalog
	catalog.conn, catalog.searched, catalog.named, catalog.Notes, catalog.structureOnly = conn, schemas, "", nil, true
	if prefix != "" {
		catalog.current = ""
	}
	other := &search{
		Catalog: &catalog, Request: s.Request, level: levelNames, window: window{limit: mostNamed},
		filter: filter{pattern: s.filter.pattern, namesOnly: true}, folded: map[string]int{},
	}
	if s.Table != "" { // it is the table that was not found
		other.ObjectType, other.filter = "", filter{table: s.split(s.Table).name}
	}
	find := finderOf(other.ObjectType)
	if find == nil {
		find = (*search).findTables
	}
	entries, _ := find(other, ctx)
	return each(entries, func(e entry) phrase.Phrase { return phrase.Plain(display.Visible(prefix + e.title)) })
}
