package hub

import (
	"context"
	"fmt"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/schema"
)

// Search is a request to show a source's objects or, with CompareTo, how they differ from another's.
type Search struct {
	Source    string `json:"source"`
	CompareTo string `json:"compareTo"`
	schema.Request
}

// Search answers from the database's catalog.
func (h *Hub) Search(ctx context.Context, caller Caller, search Search) (text string, err error) {
	if search.CompareTo != "" {
		return h.compare(ctx, caller, search)
	}
	err = h.inspect(ctx, caller, search.Source, search.Request, func(ctx context.Context, catalog *schema.Catalog, heading string) (shown int, err error) {
		page, err := catalog.Search(ctx, search.Request)
		text, shown = page.Text(heading)
		return shown, err
	})
	if err != nil {
		return "", err
	}
	return text, nil
}

func (h *Hub) compare(ctx context.Context, caller Caller, search Search) (string, error) {
	var sides [2]schema.Structure
	var headings [2]string
	for i, name := range []string{search.Source, search.CompareTo} {
		err := h.inspect(ctx, caller, name, search.Request, func(ctx context.Context, catalog *schema.Catalog, heading string) (_ int, err error) {
			headings[i] = heading
			sides[i], err = catalog.Structure(ctx, search.Request)
			return 0, err
		})
		if err != nil {
			return "", err
		}
	}
	legend := fmt.Sprintf("%s only in %s; %s only in %s; CHECK constraints are not compared", schema.OnlyOurs, headings[0], schema.OnlyTheirs, headings[1])
	text, _ := schema.Compare(sides[0], sides[1], search.Request).Text(legend)
	return text, nil
}

// inspection reads from the catalog of the source that the heading names, and counts the objects that it shows.
type inspection func(ctx context.Context, catalog *schema.Catalog, heading string) (shown int, err error)

// inspect runs an inspection as one read of a source, with its own time limit and line in the audit log.
func (h *Hub) inspect(ctx context.Context, caller Caller, name string, request schema.Request, read inspection) (err error) {
	r := h.record(caller, name)
	r.Statement, r.Kind = display.Shorten("search "+request.ObjectType+" "+request.Pattern, maxSummaryBytes), kindRead
	defer func() { r.finish(err) }()

	if err := request.Check(); err != nil {
		return err
	}
	_, entry, err := h.usable(ctx, caller, name)
	if err != nil {
		return err
	}
	r.Source, r.Decision = entry.Handle, decisionAllowed
	return h.withSession(ctx, caller, entry, func(s *session) error {
		ctx, cancel := context.WithTimeout(ctx, entry.ReadLimit())
		defer cancel()
		shown, err := read(ctx, s.catalog(), heading(entry.Connection))
		r.Rows = int64(shown)
		return s.failure(ctx, entry.ReadLimit(), err)
	})
}

func (s *session) catalog() *schema.Catalog { return schema.NewCatalog(s.Conn, s.target.Engine) }
