package registry

import (
	"context"
	"time"

	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/policy"
	"dsh-dbhub-live/internal/source"
)

// A second connection to the same server or file would be a way round read-only,
// so one that the user did not set up is never looser than the others there.

const resolveLimit = 5 * time.Second

// IsUnvetted reports whether the model or discovery made the source, and the user has not chosen its access since.
func (s Source) IsUnvetted() bool { return s.Origin == Discovered || s.ByModel }

// Ceiling is the loosest access for a connection that the user did not set up.
func (s *Snapshot) Ceiling(target source.Target) source.Access {
	if target.Options.ReadOnly {
		return source.ReadOnly
	}
	var neighbours []source.Access
	for _, other := range s.everywhere {
		// Comparing files costs a look at each, and no other access could lower the ceiling.
		if other.Access == source.ReadOnly && target.SameServer(other.Target) {
			neighbours = append(neighbours, other.Access)
		}
	}
	return policy.Ceiling(neighbours...)
}

// CheckCeiling checks again just before a write, and looks harder: since the connection was made, another may have
// become read-only, a name may resolve to it, or a link point at it. It returns why not to write, or nothing.
func (s *Snapshot) CheckCeiling(ctx context.Context, src Source) phrase.Phrase {
	for _, other := range s.everywhere {
		if other.Access != source.ReadOnly {
			continue
		}
		switch same, err := src.leadsTo(ctx, other.Target); {
		case same:
			return phrase.New("%s leads to the same place as a read-only connection", src.Name())
		case err != nil:
			return phrase.New("%s may lead to the same place as the read-only %s, since %v "+
				"(if it does not, the user says so once with: dbhub-live set %[1]s --access ask)",
				src.Handle, other.Handle, err)
		}
	}
	return phrase.Phrase{}
}

func (s Source) leadsTo(ctx context.Context, protected source.Target) (bool, error) {
	if !s.IsUnvetted() {
		// The user may keep two connections to one file, but under one path.
		return s.Engine.IsFile() && s.Database != protected.Database && s.SameServer(protected), nil
	}
	if s.SameServer(protected) {
		return true, nil
	}
	ctx, cancel := context.WithTimeout(ctx, resolveLimit)
	defer cancel()
	return s.ResolvesTo(ctx, protected)
}
