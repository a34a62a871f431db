package hub

import (
	"context"
	"slices"
	"time"

	"dsh-dbhub-live/internal/source"
)

// A second connection to the same server or file would be a way round read-only,
// so one that the user did not set up is never looser than the others there.

const resolveLimit = 2 * time.Second

func (s *sources) protect(connection source.Connection) {
	if connection.Access == source.ReadOnly {
		s.readOnly = append(s.readOnly, connection.Target)
	}
}

// ceiling is the loosest access for a connection that the user did not set up.
func (s *sources) ceiling(target source.Target) source.Access {
	if target.Options.ReadOnly || slices.ContainsFunc(s.readOnly, target.SameServer) {
		return source.ReadOnly
	}
	return source.Ask
}

// leadsToReadOnly checks again just before a write, and looks harder: since the connection
// was made, another may have become read-only, a name may resolve to it, or a link point at it.
func (s *sources) leadsToReadOnly(ctx context.Context, src Source) bool {
	ctx, cancel := context.WithTimeout(ctx, resolveLimit)
	defer cancel()
	return slices.ContainsFunc(s.readOnly, func(protected source.Target) bool {
		if src.Origin == Discovered || src.ByModel {
			return src.SameServer(protected) || src.ResolvesTo(ctx, protected)
		}
		// The user may keep two connections to one file, but under one path.
		return src.Engine == source.SQLite && src.Database != protected.Database && src.SameServer(protected)
	})
}
