package query

import (
	"dsh-dbhub-live/internal/capture"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/txn"
)

// terms are what the user agreed to, if they were asked.
type terms struct {
	// hooks hold the write to what was shown.
	hooks []txn.Hook
	// promised holds the statements of which the question said that they can be undone.
	promised map[int]bool
	// onStale is called if the write is rolled back for not being as it was shown.
	onStale func()
	// fingerprint is that of the preview that was answered.
	fingerprint string
	// input is set if the write is a load.
	input *capture.Input
}

// offerUndo adds the ID of a write's record, which may be empty, and what an undo cannot take back. After a failure
// they go in the error, which is all that a caller is sure to read.
func offerUndo(res result.Result, err error, id string, notUndone phrase.Phrase) (result.Result, error) {
	if res.Undo = id; err == nil {
		res.NotUndone = notUndone
		return res, nil
	}
	return res, fault.Reword(err, func(text phrase.Phrase) phrase.Phrase {
		if text = phrase.Join(" ", text, notUndone); id == "" {
			return text
		}
		return phrase.Join("\n", text, phrase.Plain(result.UndoLine(id)))
	})
}
