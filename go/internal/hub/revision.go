package hub

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"dsh-dbhub-live/internal/fault"
)

// Revision changes whenever the connection or its stored login does. A page sends back the one that it showed, so
// that what the user did there is not applied over a newer state. The login enters it only as it is sealed.
func (s Source) Revision() string {
	state := fmt.Appendf(nil, "%s %#v", s.Origin, s.Connection)
	if s.entry != nil {
		state = append(state, s.entry.Sealed...)
	}
	sum := sha256.Sum256(state)
	return hex.EncodeToString(sum[:12])
}

// CheckRevision fails if the connection is no longer at that revision. An empty revision stands for any.
func (h *Hub) CheckRevision(ctx context.Context, caller Caller, name, revision string) error {
	known, err := h.sources(ctx, caller)
	if err == nil {
		_, err = known.findRevision(name, revision)
	}
	return err
}

func (s *sources) findRevision(name, revision string) (Source, error) {
	src, err := s.find(name)
	switch {
	case revision == "":
	case fault.Is(err, fault.UnknownSource):
		err = fault.New(fault.SourceChanged, "%s was deleted or renamed in the meantime, so nothing was done.", name)
	case err == nil && src.Revision() != revision:
		err = fault.New(fault.SourceChanged, "%s was changed elsewhere, so nothing was done. It is now %s with access %s.",
			name, route(src.Target), src.Access)
	}
	return src, err
}
