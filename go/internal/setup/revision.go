package setup

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/registry"
)

// revisionOf changes whenever the connection or its stored login does. The page sends back the one that it showed, so
// that what the user did there is not applied over a newer state. The login enters it only as it is sealed.
func revisionOf(s registry.Source) string {
	state := fmt.Appendf(nil, "%s %#v", s.Origin, s.Connection)
	if s.Entry != nil {
		state = append(state, s.Entry.Sealed...)
	}
	sum := sha256.Sum256(state)
	return hex.EncodeToString(sum[:12])
}

// CheckRevision fails if the connection is no longer at that revision. An empty revision stands for any.
func (m Manager) CheckRevision(ctx context.Context, caller door.Caller, name, revision string) error {
	known, err := m.Registry.Snapshot(ctx, caller)
	if err == nil {
		_, err = findRevision(known, name, revision)
	}
	return err
}

func findRevision(known *registry.Snapshot, name, revision string) (registry.Source, error) {
	src, err := known.Find(name)
	switch {
	case revision == "":
	case fault.Is(err, fault.UnknownSource):
		err = fault.New(fault.SourceChanged, "%s was deleted or renamed in the meantime, so nothing was done.", name)
	case err == nil && revisionOf(src) != revision:
		err = fault.New(fault.SourceChanged, "%s was changed elsewhere, so nothing was done. It is now %s with access %s.",
			name, registry.Route(src.Target), src.Access)
	}
	return src, err
}
