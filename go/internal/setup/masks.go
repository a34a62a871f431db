package setup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

// ConfirmReveal needs the user's yes before a command sends true values where a program may read them.
func (m Manager) ConfirmReveal(ctx context.Context, caller door.Caller, name string) error {
	known, src, err := m.Registry.Lookup(ctx, caller, name)
	if err != nil || known.MasksInUse(ctx, src).HideNothing() {
		return err
	}
	r := m.Log.Begin(caller, src.Handle)
	text := phrase.New("Write the true values of %s, its secrets too, to a pipe or a file?", src.Heading())
	err = caller.Confirm(ctx, "reveal", text, phrase.New("revealing the values of %s", src.Handle))
	r.Statement, r.Decision = "reveal masked values", audit.DecisionOn(err)
	if err == nil {
		err = reserve(r)
	}
	r.Finish(err)
	return err
}

// maskQuestion names the change as the command line's flags do, except on the page, which has none.
func maskQuestion(caller door.Caller, before source.Connection, to source.Masks) phrase.Phrase {
	if caller.Origin == door.PageOrigin {
		return phrase.New("Loosen the masks of %q, %s? %s The model and its provider can then read those values.",
			before.Env, before.Target, phrase.Join(" ", unmasked(before.Masks, to)...))
	}
	return phrase.New("Loosen the masks of %s from %s to %s? The model and its provider can then read those values.",
		before.Heading(), before.Masks.Beside(to), to.Beside(before.Masks))
}

// unmasked says what a change of masks lets through.
func unmasked(from, to source.Masks) (effects []phrase.Phrase) {
	if to.Level == source.MaskOff && from.Level != source.MaskOff {
		effects = append(effects, phrase.New("Secrets are no longer masked."))
	}
	if from.Level == source.MaskPersonal && to.Level != source.MaskPersonal {
		effects = append(effects, phrase.New("Personal data is no longer masked."))
	}
	if names := from.Masked.Without(to.Masked).List(); len(names) > 0 {
		effects = append(effects, phrase.New("Taken off the columns to mask: %s.", strings.Join(names, ", ")))
	}
	if names := to.Shown.Without(from.Shown).List(); len(names) > 0 {
		effects = append(effects, phrase.New("Exempted: %s.", strings.Join(names, ", ")))
	}
	return effects
}

func describeMaskChange(from, to source.Masks) string {
	return fmt.Sprintf("%s masks from %s to %s", direction(to.LooserThan(from)), from.Beside(to), to.Beside(from))
}

// MaskFields are the whole of a connection's masks, as the page shows them. Without a level they say nothing.
type MaskFields struct {
	MaskLevel string `json:"maskLevel"`
	// The columns have commas between them.
	MaskedColumns string `json:"maskedColumns"`
	ShownColumns  string `json:"shownColumns"`
}

func fieldsOf(masks source.Masks) MaskFields {
	level := cmp.Or(masks.Level, source.MaskSecrets)
	return MaskFields{string(level), strings.Join(masks.Masked.List(), ", "), strings.Join(masks.Shown.List(), ", ")}
}

func (f MaskFields) parse() (source.Masks, error) {
	// A list that is being edited often has a comma to spare.
	names := func(list string) []string {
		all := strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",，、;；\n", r) })
		return slices.DeleteFunc(all, func(name string) bool { return strings.TrimSpace(name) == "" })
	}
	whole := source.MaskChange{
		Level: source.MaskLevel(f.MaskLevel), Mask: names(f.MaskedColumns), Show: names(f.ShownColumns),
	}
	return whole.Apply(source.Masks{})
}

// masks are what the connection will have once it is saved. A form starts from those that the connection had.
func (e edit) masks(form ConnectionForm, place slot) (source.Masks, error) {
	var masks source.Masks
	switch {
	case e.original != nil:
		masks = e.original.Masks
	case place.occupant != nil:
		masks = place.occupant.Masks
	}
	if form.mayBeTheModels() {
		masks = masks.AtLeast(e.known.MaskFloor(e.Target))
	}
	if form.MaskLevel != "" {
		stated, err := form.parse()
		if err != nil {
			return masks, err
		}
		// A new connection's form starts at the default. To leave it there is no wish to loosen what it takes over.
		if e.original == nil && !stated.LooserThan(source.Masks{}) {
			stated = stated.AtLeast(masks)
		}
		masks = stated
	}
	return form.Masks.Apply(masks)
}

// masks hide all that the default, the original, the connection replaced and those to the same server hide.
// Only a connection that stays the same, under its own name or a new one, keeps what the user gave it.
func (c *configuring) masks(d draft) (masks source.Masks, areOwn bool) {
	masks = c.known.MaskFloor(d.Target)
	if c.staysTheSame(d) {
		masks, areOwn = c.base.Masks, c.base.OwnMasks
	} else if c.base != nil {
		masks = masks.AtLeast(c.base.Masks)
	}
	if c.place.occupant != nil {
		masks = masks.AtLeast(c.place.occupant.Masks)
	}
	return masks, areOwn
}
