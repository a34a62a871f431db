package ddl

import (
	"maps"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
)

// mostNamed is how many objects a note names for one reason, before it counts the rest.
const mostNamed = 12

// omissions are the objects that could not be written or compared, by reason.
type omissions struct {
	reasons []phrase.Phrase
	labels  map[string][]phrase.Phrase
}

func (o *omissions) add(reason phrase.Phrase, label string) {
	if o.labels == nil {
		o.labels = map[string][]phrase.Phrase{}
	}
	key := reason.String()
	if o.labels[key] == nil {
		o.reasons = append(o.reasons, reason)
	}
	o.labels[key] = append(o.labels[key], phrase.Plain(display.Visible(label)))
}

func (o *omissions) addUnread(kinds []string) {
	for _, kind := range kinds {
		o.add(phrase.New("not read on this engine"), kind)
	}
}

func (o *omissions) isEmpty() bool { return o.reasons == nil }

func (o *omissions) phrase() phrase.Phrase {
	var groups []phrase.Phrase
	for _, reason := range o.reasons {
		groups = append(groups, phrase.New("%s [%s]", phrase.Some(o.labels[reason.String()], mostNamed), reason))
	}
	return phrase.Join(", ", groups...)
}

func reasonFor(gap engine.Gap) phrase.Phrase {
	switch gap {
	case engine.Locked:
		return phrase.New("locked by another session: try again later")
	case engine.Denied:
		return phrase.New("the account may not read the definition")
	case engine.Unreadable:
		return phrase.New("the server cannot show the definition")
	case engine.OutOfTime:
		return phrase.New("the time ran out: narrow the search with pattern")
	case engine.Crowded:
		return phrase.New("so many at once would use up the server's locks: narrow the search with schema or pattern")
	}
	return phrase.New("only the name can be read")
}

// blindSpots says what the server may have hidden from the account altogether.
func (s *Structure) blindSpots() phrase.Phrase {
	if len(s.Hidden) == 0 {
		return phrase.Phrase{}
	}
	kinds, privileges := slices.Sorted(maps.Keys(s.Hidden)), slices.Compact(slices.Sorted(maps.Values(s.Hidden)))
	return phrase.New("the account may not see every %s, which takes %s on the whole database",
		strings.Join(kinds, ", "), strings.Join(privileges, ", "))
}
