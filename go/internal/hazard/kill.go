package hazard

import (
	"context"
	"slices"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/lock"
	"dsh-dbhub-live/internal/phrase"
)

// mostKilled bounds the ids that are read.
const mostKilled = 10_000

// kill says whose sessions a statement ends, as things stand now.
func (f *finder) kill(ctx context.Context, kill engine.Kill) {
	say := func(whom phrase.Phrase, more ...phrase.Phrase) {
		text := phrase.New("It ends %s.", whom)
		if kill.OnlyStatement {
			text = phrase.New("It cancels the statement of %s.", whom)
		}
		f.add(EndsSession, 0, append([]phrase.Phrase{text}, more...)...)
	}
	ids, isKnown := f.victims(ctx, kill)
	activity, err := lock.Look(ctx, f.conn)
	if !isKnown || err != nil {
		say(phrase.New("sessions that could not be told beforehand"))
		return
	}
	for _, s := range activity.Sessions {
		if kill.Account != "" && s.Account == kill.Account {
			ids = append(ids, s.ID)
		}
	}
	var victims, more []phrase.Phrase
	isHidden, losesWork := len(ids) == 0, false
	for _, id := range ids {
		if s := activity.Find(id); s != nil {
			victims = append(victims, s.Phrase())
			isHidden, losesWork = isHidden || s.Statement(1) == "", losesWork || s.InTransaction
		}
	}
	if losesWork && !kill.OnlyStatement {
		more = append(more, phrase.New("What is not committed there is rolled back."))
	}
	// What a query gave for an id is not shown, since it may be any value of any table.
	missing := len(ids) - len(victims)
	if missing > 0 {
		more = append(more, phrase.New("It names %s that could not be found.", phrase.Count(missing, "session")))
	}
	if isHidden || missing > 0 {
		more = append(more, activity.NotSeen())
	}
	switch {
	case len(ids) == 0:
		f.add(Minor, 0, append([]phrase.Phrase{phrase.New("No session matches it now.")}, more...)...)
	case len(victims) == 0:
		f.add(EndsSession, 0, more...)
	case len(victims) == 1:
		say(victims[0], more...)
	default:
		say(phrase.New("%s: %s", phrase.Count(len(victims), "session"), phrase.Some(victims, mostNames)), more...)
	}
}

func (f *finder) victims(ctx context.Context, kill engine.Kill) (ids []string, isKnown bool) {
	if kill.ID != "" {
		return []string{kill.ID}, true
	}
	if kill.Query == "" {
		return nil, kill.Account != ""
	}
	rows, err := f.read(ctx, kill.Query, mostKilled)
	if err != nil || rows.More {
		return nil, false
	}
	waiter, _ := engine.Bare(f.conn).(engine.Waiter)
	for _, row := range rows.Rows {
		// This session will be gone by the time that the statement runs.
		isOurs := waiter != nil && row[0] == waiter.SessionID()
		if row[0] != "" && !isOurs && !slices.Contains(ids, row[0]) {
			ids = append(ids, row[0])
		}
	}
	return ids, true
}
