package capture

import (
	"slices"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/phrase"
)

// maxReasons bounds what a reply says of a long script.
const maxReasons = 8

// omission is something of one statement that is not in the record.
type omission struct {
	index int
	why   phrase.Phrase
	// isPart means that why names what is left out of the statement. It is otherwise why all of it is.
	isPart bool
	// isSentence means that why needs no more words.
	isSentence bool
}

// NotUndone says what of the script stays done whatever is undone, and why. It is empty if nothing does.
func (k *Keeper) NotUndone() phrase.Phrase {
	var kinds []omission
	statements := map[string][]int{}
	for _, o := range k.omissions {
		if o.isPart && !o.isSentence && k.record.ID() == "" {
			o.why, o.isPart = notKept(o.why), false
		}
		text := o.why.String()
		if statements[text] == nil {
			kinds = append(kinds, o)
		}
		statements[text] = append(statements[text], o.index)
	}
	var reasons []phrase.Phrase
	for _, o := range kinds[:min(len(kinds), maxReasons)] {
		reasons = append(reasons, o.phrase(len(k.script), slices.Compact(statements[o.why.String()])))
	}
	if more := len(kinds) - maxReasons; more > 0 {
		reasons = append(reasons, phrase.New("Nor can %d more things.", more))
	}
	return phrase.Join(" ", reasons...)
}

// phrase words the omission as one that all these statements of a script share.
func (o omission) phrase(scriptLength int, statements []int) phrase.Phrase {
	switch {
	case o.isSentence:
		return o.why
	case o.isPart:
		return phrase.New("An undo leaves out %s.", o.why)
	case scriptLength == 1:
		return phrase.New("It cannot be undone: %s.", o.why)
	case len(statements) == 1:
		return phrase.New("Statement %d cannot be undone: %s.", statements[0]+1, o.why)
	}
	return phrase.New("Statements %s cannot be undone: %s.", ranges(statements), o.why)
}

// ranges numbers statements from 1, as in "1-3, 7".
func ranges(indexes []int) string {
	const most = 10
	var parts []string
	for len(indexes) > 0 && len(parts) < most {
		last := 0
		for last+1 < len(indexes) && indexes[last+1] == indexes[last]+1 {
			last++
		}
		part := strconv.Itoa(indexes[0] + 1)
		if last > 0 {
			part += "-" + strconv.Itoa(indexes[last]+1)
		}
		parts, indexes = append(parts, part), indexes[last+1:]
	}
	if len(indexes) > 0 {
		parts = append(parts, "…")
	}
	return strings.Join(parts, ", ")
}
