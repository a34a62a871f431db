// Package inspect answers questions about a database's structure.
package inspect

import (
	"context"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/registry"
	"dsh-dbhub-live/internal/schema"
	"dsh-dbhub-live/internal/session"
)

// Inspector reads catalogs.
type Inspector struct {
	Registry *registry.Registry
	Sessions *session.Pool
	Log      audit.Log
}

// Request asks to show a source's objects or, with CompareTo, how they differ from another's.
type Request struct {
	Source    string `json:"source"`
	CompareTo string `json:"compareTo"`
	schema.Request
}

// Result is what a search found, or how two sources differ.
type Result = schema.Excerpt

// Search answers from the database's catalog.
func (in Inspector) Search(ctx context.Context, caller door.Caller, search Request) (found Result, err error) {
	if search.CompareTo != "" {
		return in.compare(ctx, caller, search)
	}
	list := func(ctx context.Context, catalog *schema.Catalog, heading string) (shown int, err error) {
		listing, err := catalog.Search(ctx, search.Request)
		found = listing.Excerpt(phrase.Plain(heading))
		return found.Shown, err
	}
	if err := in.inspect(ctx, caller, search.Source, search.Request, list); err != nil {
		return Result{}, err
	}
	return found, nil
}

func (in Inspector) compare(ctx context.Context, caller door.Caller, search Request) (Result, error) {
	var sides [2]schema.Structure
	var headings [2]string
	for i, name := range []string{search.Source, search.CompareTo} {
		readSide := func(ctx context.Context, catalog *schema.Catalog, heading string) (_ int, err error) {
			headings[i] = heading
			sides[i], err = catalog.Structure(ctx, search.Request)
			return 0, err
		}
		if err := in.inspect(ctx, caller, name, search.Request, readSide); err != nil {
			return Result{}, err
		}
	}
	legend := phrase.New("%s only in %s; %s only in %s; CHECK constraints are not compared",
		schema.OnlyOurs, headings[0], schema.OnlyTheirs, headings[1])
	return schema.Compare(sides[0], sides[1], search.Request).Excerpt(legend), nil
}

// inspection reads from the catalog of the source that the heading names, and counts the objects that it shows.
type inspection func(ctx context.Context, catalog *schema.Catalog, heading string) (shown int, err error)

// inspect runs an inspection as one read of a source, with its own time limit and line in the audit log.
func (in Inspector) inspect(
	ctx context.Context, caller door.Caller, name string, request schema.Request, read inspection,
) (err error) {
	record := in.Log.Begin(caller, name)
	record.Kind = audit.Read
	record.Statement = display.Shorten("search "+request.ObjectType+" "+request.Pattern, audit.MaxStatementBytes)
	defer func() { record.Finish(err) }()
	defer crash.Recover(&err)

	if err := request.Check(); err != nil {
		return err
	}
	_, src, err := in.Registry.Usable(ctx, caller, name)
	if err != nil {
		return err
	}
	record.Source, record.Decision = src.Handle, audit.Allowed
	return in.Sessions.With(ctx, caller, src, func(s *session.Session) error {
		ctx, cancel := context.WithTimeout(ctx, src.ReadLimit())
		defer cancel()
		shown, err := read(ctx, schema.NewCatalog(s.Conn, s.Target.Engine), src.Heading())
		record.Rows = int64(shown)
		return s.Failure(ctx, src.ReadLimit(), err)
	})
}
