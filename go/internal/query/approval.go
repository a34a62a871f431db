package query

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/policy"
	"dsh-dbhub-live/internal/preview"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/txn"
)

// previewer works out what a write would do. It is called only if somebody is to see that.
// An error ends the call before anybody is asked.
type previewer func(context.Context) (preview.Preview, error)

func previewScript(j *job, s *session.Session, script []*statement.Statement) previewer {
	return func(ctx context.Context) (preview.Preview, error) {
		s.HasState = true
		ctx, cancel := context.WithTimeout(ctx, j.previewTime)
		defer cancel()
		db := preview.Database{Conn: s.Conn, Masker: j.source.Masker}
		return preview.Of(ctx, db, script, j.Params), nil
	}
}

// agreement is what a yes holds a write to.
type agreement struct {
	Limits      preview.Limits
	Promised    map[int]bool
	Fingerprint string
}

// askApproval shows the user a write. They may take long, so it first ends the session, and with it any lock.
func askApproval(ctx context.Context, j *job, s *session.Session, show previewer) (terms, error) {
	shown, err := show(ctx)
	if err != nil {
		return terms{}, err
	}
	s.HangUp()
	what := phrase.New("a write to %s", j.source.Name())
	var last phrase.Phrase
	if j.caller.Mode == policy.ModeUnknown {
		last = phrase.New("DSH's permission mode cannot be read, so every write is asked about.")
		what = phrase.New("%s (DSH's permission mode cannot be read)", what)
	}
	first := phrase.New("Write to %s (%s, %s)?", j.source.Handle, display.Visible(j.source.Env), j.source.Target)
	asked := j.Request
	asked.SQL = fmt.Sprintf("%x", sha256.Sum256([]byte(j.SQL))) // a dump is too large to copy
	request, _ := json.Marshal(asked)
	subject := fmt.Sprintf("%v %s", j.source.Connection, request)
	file := overrunFile{j.journal.Store, subject}
	overruns, forget := file.load(ctx)
	shown.Recall(overruns)
	frame := preview.Frame{First: first, Last: last, Scrub: s.Login.Scrub}
	memo, _ := json.Marshal(agreement{shown.Limits, shown.Promised(), shown.Fingerprint})
	var agreed agreement
	for i, text := range shown.Questions(frame) {
		question := door.Question{
			Kind: door.Approval, Topic: "write", Text: text, Subject: fmt.Sprint(i, subject), Memo: string(memo),
		}
		if j.caller.Mode == policy.ModeReview && i == 0 {
			question.Kind, question.Review = door.Review, new(reviewOf(shown, frame))
		} else if j.movesSecrets { // under full access, DSH would put an approval to nobody
			question.Kind, what = door.Confirm, phrase.New("copying masked values to %s", j.source.Name())
		}
		answer, err := j.caller.Ask(ctx, question, what)
		if err == nil && i == 0 { // it has the counts
			err = json.Unmarshal([]byte(question.MemoAnswered(answer)), &agreed)
		}
		if err != nil {
			return terms{}, err
		}
	}
	forget()
	hasOutgrown := false
	hook := agreed.Limits.Hook(func(index int, reached preview.Extent) {
		overruns.Reached[index], hasOutgrown = reached, true
	})
	onStale := func() {
		overruns.BrokePromise = overruns.BrokePromise || !hasOutgrown
		file.save(ctx, overruns)
	}
	return terms{
		hooks: []txn.Hook{hook}, promised: agreed.Promised, onStale: onStale, fingerprint: agreed.Fingerprint,
	}, nil
}
