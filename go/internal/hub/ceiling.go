package hub

import (
	"context"
	"fmt"
	"slices"
	"time"

	"dsh-dbhub-live/internal/source"
)

// A second connection to the same server or file would be a way round read-only,
// so one that the user did not set up is never looser than the others there.

const resolveLimit = 5 * time.Second

// isUnvetted reports whether the model or discovery made the source, and the user has not chosen its access since.
func (s Source) isUnvetted() bool { return s.Origin == Discovered || s.ByModel }

// ceiling is the loosest access for a connection that the user did not set up.
func (s *sources) ceiling(target source.Target) source.Access {
	isProtected := slices.ContainsFunc(s.everywhere, func(other *source.Connection) bool {
		return other.Access == source.ReadOnly && target.SameServer(other.Target)
	})
	if isProtected || target.Options.ReadOnly {
		return source.ReadOnly
	}
	return source.Ask
}

// checkCeiling checks again just before a write, and looks harder: since the connection was made, another may have
// become read-only, a name may resolve to it, or a link point at it. Its error is a clause that says why not to write.
func (s *sources) checkCeiling(ctx context.Context, src Source) error {
	for _, other := range s.everywhere {
		if other.Access != source.ReadOnly {
			continue
		}
		switch same, err := src.leadsTo(ctx, other.Target); {
		case same:
			return fmt.Errorf("%s leads to the same place as a read-only connection", src.Handle)
		case err != nil:
			return fmt.Errorf("%s may lead to the same place as the read-only %s, since %w "+
				"(if it does not, the user says so once with: dbhub-live set %[1]s --access ask)",
				src.Handle, other.Handle, err)
		}
	}
	return nil
}

func (s Source) leadsTo(ctx context.Context, protected source.Target) (bool, error) {
	if !s.isUnvetted() {
		// The user may keep two connections to one file, but under one path.
		return s.Engine == source.SQLite && s.Database != protected.Database && s.SameServer(protected), nil
	}
	if s.SameServer(protected) {
		return true, nil
	}
	ctx, cancel := context.WithTimeout(ctx, resolveLimit)
	defer cancel()
	return s.ResolvesTo(ctx, protected)
}
