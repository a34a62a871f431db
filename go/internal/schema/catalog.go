// Package schema reads a database's structure and writes it tersely. The engines
// supply only queries, which engine.Lookup describes; everything else is done here, once.
package schema

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/notes"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

// mostBoundNames is more than one listing of tables, and less than any engine's limit on parameters.
const mostBoundNames = 1500

// widestRow is the most columns that a query has. An engine may leave out empty ones at the end.
const widestRow = 10

// Catalog is one call's view of a database's structure. Nothing outlives the call, so nothing goes stale.
type Catalog struct {
	// Notes are shown and searched as comments are.
	Notes *notes.File
	// GuessJoins, if it is set, finds likely joins from the tables that full shows. Those come described.
	GuessJoins func(ctx context.Context, c *Catalog, shown []Table) ([]Join, error)

	conn   engine.Conn
	engine engine.Descriptor
	style

	// named is the one schema that was asked for, if any, and searched are those to look in.
	named    string
	searched []string
	// unreadable holds why each of these tables cannot list its columns.
	unreadable map[string]string
	// lockWarning is engine.Impatience's, and skips counts the queries that the server has answered with it.
	lockWarning string
	skips       int
}

// NewCatalog asks the database nothing yet.
func NewCatalog(conn engine.Conn, kind source.Engine) *Catalog {
	descriptor, _ := engine.Describe(kind)
	writing := style{quoting: newQuoting(descriptor.Quoting), maskedDefaults: map[string]string{}}
	return &Catalog{conn: conn, engine: descriptor, style: writing}
}

// filter narrows a query. Its zero value lets everything through.
type filter struct {
	kind, table string
	// pattern comes from likePattern. It is tried on comments too, unless namesOnly.
	pattern   string
	namesOnly bool
	// tables are exact names. Rows of other tables may come all the same.
	tables []string
	// withChildren promises that tables also holds every table that references one that is wanted.
	withChildren bool
	bodies       bool
	// ordered asks what each object needs before it can be made.
	ordered bool
}

func (c *Catalog) params(f filter) statement.Params {
	if len(f.tables) > mostBoundNames || c.engine.CatalogFoldsCase && differOnlyInCase(f.tables) {
		f.tables = nil
	}
	params := statement.Params{
		"schema": c.named, "schemas": c.searched, "kind": f.kind, "table": f.table,
		"pattern": cmp.Or(f.pattern, "%"), "comment": f.pattern,
		"narrowed": flag(len(f.tables) > 0), "tables": f.tables, "with_children": flag(f.withChildren),
		"unreadable": slices.Collect(maps.Keys(c.unreadable)),
		"bodies":     flag(f.bodies), "estimates": flag(!c.structureOnly), "ordered": flag(f.ordered), "yes": true,
	}
	if f.namesOnly {
		params["comment"] = nil
	}
	return params
}

// differOnlyInCase reports whether two of the names do. MariaDB would take them for one, and look up only that.
func differOnlyInCase(names []string) bool {
	spellings := map[string]string{}
	for _, name := range names {
		folded := strings.ToLower(name)
		if other, seen := spellings[folded]; seen && other != name {
			return true
		}
		spellings[folded] = name
	}
	return false
}

func flag(set bool) json.Number {
	if set {
		return "1"
	}
	return "0"
}

// window is the part of a list to keep. Its zero value is the whole.
type window struct {
	offset, limit int
	// maxBytes is the room for its text.
	maxBytes int
}

// end is one past the limit, so that a caller can tell that there are more.
func (w window) end() int {
	if w.limit == 0 {
		return 0
	}
	return w.offset + w.limit + 1
}

// cut applies the window to a list that is already in memory.
func cut[T any](all []T, w window) []T {
	return all[min(w.offset, len(all)):min(cmp.Or(w.end(), len(all)), len(all))]
}

// query is a catalog file, and how its rows become objects.
type query[T any] struct {
	file string
	add  func(object *T, row []string)
	// optional means that an engine without the file has no such objects.
	optional bool
	// continues reports whether a row belongs to the object of the row before. Without it, none does.
	continues func(previous, row []string) bool
}

// run streams the rows, and holds only the objects in the window.
func (q query[T]) run(ctx context.Context, c *Catalog, f filter, w window) ([]T, error) {
	sink := &collector[T]{query: q, window: w}
	if q.continues == nil {
		sink.Limit = w.end()
	}
	err := engine.Lookup(ctx, c.conn, q.file, c.params(f), sink)
	if c.lockWarning != "" && strings.Contains(sink.notices, c.lockWarning) {
		c.skips++
	}
	if q.optional && errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return sink.objects, err
}

// collector is the engine.Sink of a query.
type collector[T any] struct {
	engine.Table
	query[T]
	window

	objects  []T
	seen     int
	previous []string
	notices  string
}

func (s *collector[T]) Notice(notice engine.Notice) { s.notices += notice.Text.String() }

func (s *collector[T]) Row(cells []engine.Cell) bool {
	row := make([]string, max(len(cells), widestRow))
	for i, cell := range cells {
		if row[i] = string(cell.Data); !utf8.Valid(cell.Data) {
			row[i] = string(render.AppendHex(nil, cell.Data))
		}
	}
	if s.seen == 0 || s.continues == nil || !s.continues(s.previous, row) {
		if s.seen++; s.limit > 0 && s.seen > s.end() {
			return false
		}
		if s.seen > s.offset {
			s.objects = append(s.objects, *new(T))
		}
	}
	if s.previous = row; s.seen > s.offset {
		s.add(&s.objects[len(s.objects)-1], row)
	}
	return true
}

// sameObject compares the schema, the table and the name that start a row.
func sameObject(previous, row []string) bool { return slices.Equal(previous[:3], row[:3]) }
