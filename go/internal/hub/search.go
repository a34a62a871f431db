package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/statement"
)

const (
	defaultObjects = 100
	mostObjects    = 1000
)

// Search is a request to list tables, views or columns.
type Search struct {
	Source      string `json:"source"`
	ObjectType  string `json:"object_type"`
	Pattern     string `json:"pattern"`
	Schema      string `json:"schema"`
	Table       string `json:"table"`
	DetailLevel string `json:"detail_level"`
	Limit       int    `json:"limit"`
	Offset      int    `json:"offset"`
}

// Search lists objects from the database's catalog.
func (h *Hub) Search(ctx context.Context, caller Caller, search Search) (text string, err error) {
	r := h.record(caller, search.Source)
	r.Statement, r.Kind = display.Shorten("search "+search.ObjectType+" "+search.Pattern, maxSummaryBytes), kindRead
	defer func() { r.finish(err) }()

	if err := search.check(); err != nil {
		return "", err
	}
	_, entry, err := h.usable(ctx, caller, search.Source)
	if err != nil {
		return "", err
	}
	r.Source, r.Decision = entry.Handle, decisionAllowed
	s, err := h.open(ctx, caller, entry)
	if err != nil {
		return "", err
	}
	defer s.close()
	ctx, cancel := context.WithTimeout(ctx, entry.ReadLimit())
	defer cancel()

	advice := func(shown int, _ bool) string { return fmt.Sprintf("for more, pass offset %d", search.Offset+shown) }
	page := render.NewPage(cmp.Or(search.Limit, defaultObjects), advice, s.login.Scrub)
	query, names, params := search.plan()
	if err := s.failure(ctx, entry.ReadLimit(), engine.Lookup(ctx, s, query, params, &window{page, names, search.Offset})); err != nil {
		return "", err
	}
	r.Rows = page.Rows()
	return page.Text(heading(entry.Connection), ""), nil
}

func (s Search) check() error {
	switch {
	case !slices.Contains([]string{"table", "view", "column"}, s.ObjectType):
		return fault.New(fault.InvalidInput, "object_type is missing or unknown. Use table, view or column.")
	case !slices.Contains([]string{"", "names", "summary", "full"}, s.DetailLevel):
		return fault.New(fault.InvalidInput, "detail_level is unknown. Use names, summary or full.")
	case s.Limit < 0 || s.Limit > mostObjects || s.Offset < 0 || s.Offset > 1e9:
		return fault.New(fault.InvalidInput, "limit or offset is out of range. Give a limit of 1 to %d and an offset from 0.", mostObjects)
	}
	return nil
}

// plan picks the catalog query, and names the leading columns of it to show.
func (s Search) plan() (query string, names []string, params statement.Params) {
	pattern := cmp.Or(s.Pattern, "%")
	params = statement.Params{"kind": s.ObjectType, "schema": s.Schema, "table": s.Table, "table_pattern": pattern, "column_pattern": "%"}
	columns := []string{"schema", "table", "column", "type", "nullable", "comment"}
	brief := s.DetailLevel == "" || s.DetailLevel == "names"
	switch {
	case s.ObjectType == "column":
		params["table_pattern"], params["column_pattern"] = "%", pattern
		if brief {
			columns = columns[:3]
		}
		return "columns", columns, params
	case s.DetailLevel == "full":
		return "columns", columns, params
	case brief:
		return "tables", []string{"schema", "name"}, params
	}
	return "tables", []string{"schema", "name", "kind", "comment"}, params
}

// window shows a page the leading columns of the rows from an offset on.
type window struct {
	*render.Page
	names []string
	skip  int
}

func (w *window) MaxRows() int { return w.skip + w.Page.MaxRows() }

func (w *window) Columns([]string) { w.Page.Columns(w.names) }

func (w *window) Row(cells []engine.Cell) bool {
	if w.skip > 0 {
		w.skip--
		return true
	}
	return w.Page.Row(cells[:len(w.names)])
}
