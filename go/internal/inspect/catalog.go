package inspect

import (
	"context"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/schema"
)

// ReadCatalog lends a source's catalog to a caller that needs data and not a listing. The request is what the audit
// log shows, and read counts the objects that it took.
func (in Inspector) ReadCatalog(
	ctx context.Context, caller door.Caller, source string, about schema.Request,
	read func(context.Context, *schema.Catalog) (int, error),
) error {
	return in.inspect(ctx, caller, source, Request{Request: about}, func(ctx context.Context, v visit) (int, error) {
		return read(ctx, v.catalog())
	})
}
