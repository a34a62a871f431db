package registry

import (
	"context"

	"dsh-dbhub-live/internal/mask"
	"dsh-dbhub-live/internal/source"
)

// A second connection to the same server or file would be a way round masks too, so one that the user did not set up
// masks all that the others there do, whenever they began to.

func (s Source) followsNeighbours() bool { return s.IsUnvetted() && !s.OwnMasks }

// MaskFloor is the loosest that masks can be on a connection that the user did not set up.
func (s *Snapshot) MaskFloor(target source.Target) source.Masks {
	var floor source.Masks
	for _, other := range s.everywhere {
		if floor.LooserThan(other.Masks) && target.SameServer(other.Target) {
			floor = floor.AtLeast(other.Masks)
		}
	}
	return floor
}

func (s *Snapshot) raiseMasks() {
	for i, src := range s.All {
		if src.followsNeighbours() {
			s.All[i].Masks = src.Masks.AtLeast(s.MaskFloor(src.Target))
		}
	}
}

// MasksInUse looks harder than MaskFloor, as CheckCeiling does. Where a name cannot be resolved, it masks.
func (s *Snapshot) MasksInUse(ctx context.Context, src Source) source.Masks {
	masks := src.Masks
	if !src.followsNeighbours() {
		return masks
	}
	for _, other := range s.everywhere {
		if !masks.LooserThan(other.Masks) {
			continue
		}
		if same, err := src.leadsTo(ctx, other.Target); same || err != nil {
			masks = masks.AtLeast(other.Masks)
		}
	}
	return masks
}

// masker is nil where the caller may see every value.
func (r *Registry) masker(ctx context.Context, known *Snapshot, src Source) *mask.Masker {
	if known.caller.Reveal {
		return nil
	}
	src.Masks = known.MasksInUse(ctx, src)
	// The key follows the database and not the name, so that stand-ins outlast a rename.
	purpose := "mask\x00" + src.Destination() + "\x00" + src.Database
	return mask.New(src.Connection, func() ([]byte, error) {
		if key, isKept := r.maskKeys.Load(purpose); isKept {
			return key.([]byte), nil
		}
		key, err := r.Store.Key(ctx, purpose)
		if err == nil {
			r.maskKeys.Store(purpose, key)
		}
		return key, err
	})
}
