package schema

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/testdb"
)

const shop = `
CREATE TABLE "group" (id INTEGER PRIMARY KEY, title TEXT NOT NULL UNIQUE);
CREATE TABLE members (id INTEGER PRIMARY KEY, group_id INT REFERENCES "group"(id) ON DELETE CASCADE, since TEXT);
CREATE INDEX members_since ON members (since DESC);
CREATE VIEW members_gone AS SELECT * FROM missing;`

// catalogOf returns the catalog of a SQLite file in which the SQL has run.
func catalogOf(t *testing.T, sql string) func() *Catalog {
	t.Helper()
	db := testdb.New(t, source.SQLite)
	db.Native(t, sql)
	sqlite, _ := engine.Describe(source.SQLite)
	conn, err := sqlite.Open(t.Context(), db.Target, db.Login, nil)
	assert.NilError(t, err)
	t.Cleanup(conn.Close)
	return func() *Catalog { return NewCatalog(conn, source.SQLite) }
}

func TestSearchesAndComparisons(t *testing.T) {
	t.Parallel()
	ours, theirs := catalogOf(t, shop), catalogOf(t, strings.Replace(shop, "since TEXT", "since INT", 1))
	var out strings.Builder
	show := func(heading string, listing Listing) {
		x := listing.Excerpt(phrase.Plain(heading))
		fmt.Fprintf(&out, "> %s\n%s(%s)\n", x.Heading, x.Lines, phrase.Join("; ", x.Count, phrase.Join("; ", x.Notes...)))
	}
	for _, search := range []struct {
		name string
		Request
	}{
		{"a reserved name", Request{ObjectType: "table", Table: `"group"`, DetailLevel: "full"}},
		{"beside a broken view", Request{ObjectType: "view", Pattern: "members", DetailLevel: "summary"}},
		{"a window", Request{ObjectType: "column", Table: "MEMBERS", DetailLevel: "full", Limit: 1, Offset: 1}},
		{"an index", Request{ObjectType: "index", Pattern: "since", DetailLevel: "full"}},
		{"a mistyped table", Request{ObjectType: "column", Table: "member"}},
		{"a mistyped schema", Request{ObjectType: "table", Schema: "maim"}},
	} {
		listing, err := ours().Search(t.Context(), search.Request)
		assert.NilError(t, err)
		show(search.name, listing)
	}

	request := Request{ObjectType: "table"}
	first, err := ours().Structure(t.Context(), request)
	assert.NilError(t, err)
	second, err := theirs().Structure(t.Context(), request)
	assert.NilError(t, err)
	show("a comparison", Compare(first, second, request))
	golden.Assert(t, out.String(), "searches.golden")
}

func TestEveryTypeOfObjectIsCounted(t *testing.T) {
	t.Parallel()
	catalog := catalogOf(t, shop)
	for _, noun := range strings.Fields("schema table view column index trigger procedure function") {
		listing, err := catalog().Search(t.Context(), Request{ObjectType: noun, Pattern: "absent"})
		assert.NilError(t, err)
		assert.Equal(t, listing.Excerpt(phrase.Phrase{}).Count.String(), phrase.Count(0, noun).String())
	}
}

func TestADistantColumnIsSuggestedOnlyIfNoneIsNear(t *testing.T) {
	t.Parallel()
	catalog := catalogOf(t, shop)
	for name, want := range map[string]int{"sincee": 1, "zzzzzzzzzz": 3} {
		missing := fault.Missing{Kind: fault.Column, Message: "no such column: " + name}
		near, err := catalog().Nearest(t.Context(), missing, "SELECT "+name+" FROM members")
		assert.NilError(t, err)
		assert.Equal(t, len(near), want, near)
		assert.Assert(t, strings.Contains(strings.Join(near, " "), "members.since"), near)
	}
}
