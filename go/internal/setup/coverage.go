package setup

import (
	"context"
	"strings"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/mask"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/schema"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/source"
)

// Coverage is what a form's masks would cover.
type Coverage struct {
	// Masks are those that were tried.
	Masks   MaskFields
	Columns []CoveredColumn
	// Notes point out the columns that the masks name and the database lacks.
	Notes []phrase.Phrase
}

// CoveredColumn is masked, unless its reason is that it is exempt.
type CoveredColumn struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
	// CanBeListed is false for a name that a list of columns cannot hold, such as one with a comma.
	CanBeListed bool `json:"canBeListed"`
}

// Coverage connects as a form says, and reads from the catalog which columns its masks cover. It stores nothing.
func (m Manager) Coverage(ctx context.Context, caller door.Caller, form ConnectionForm) (found Coverage, _ error) {
	e, err := m.readForm(ctx, caller, form)
	if err != nil {
		return found, err
	}
	place, _ := findSlot(e.known, form.Env) // a name that is not valid is for Save to refuse
	masks, err := e.masks(form, place)
	if err != nil {
		return found, err
	}
	timeouts, err := source.ParseTimeouts(form.ReadTimeout, "")
	if err != nil {
		return found, err
	}
	s, err := m.openEdit(ctx, caller, e, form)
	if err != nil {
		return found, err
	}
	defer s.End()
	limited, cancel := context.WithTimeout(ctx, timeouts.ReadLimit())
	defer cancel()

	found.Masks = fieldsOf(masks)
	// No value is read, so no stand-in is made and the masker needs no key.
	masker := mask.New(source.Connection{Masks: masks}, func() ([]byte, error) { return nil, nil })
	covered, err := schema.NewCatalog(s.Conn, s.Target.Engine).Covered(limited, masker)
	for _, c := range covered {
		name := strings.TrimPrefix(c.Schema+"."+c.Table+"."+c.Column, ".")
		listed, _ := source.ParseColumns([]string{name})
		found.Columns = append(found.Columns, CoveredColumn{name, string(c.Reason), listed.Has(c.Schema, c.Table, c.Column)})
	}
	if err == nil {
		caller.Note = func(note phrase.Phrase) { found.Notes = append(found.Notes, note) }
		err = noteMissingColumns(limited, caller, s, append(masks.Masked.List(), masks.Shown.List()...))
	}
	if err != nil && ctx.Err() == nil && limited.Err() != nil {
		err = fault.New(fault.Timeout, "the columns were not read within %s. Raise the read timeout.", timeouts.ReadLimit())
	}
	return found, session.Scrub(err, s.Login)
}

func (m Manager) openEdit(
	ctx context.Context, caller door.Caller, e edit, form ConnectionForm,
) (*session.Session, error) {
	if e.lostLogin != nil {
		return nil, e.lostLogin
	}
	s, err := m.Sessions.Prepare(ctx, caller, e.Target, e.login)
	if err != nil {
		return nil, err
	}
	m.remember(ctx, form, e.draft, s.Login)
	if err = s.LogIn(ctx); err == nil {
		return s, nil
	}
	s.End()
	if fault.Is(err, fault.AuthFailed) && s.Login.Password == "" {
		err = errNoPassword
	}
	return nil, err
}
