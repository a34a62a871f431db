package door

import (
	"cmp"
	"context"
	"errors"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/result"
)

// Question is put to the user by whichever door the call came through.
type Question struct {
	Kind QuestionKind
	// Topic is its code, which never changes.
	Topic string
	Text  phrase.Phrase
	// Subject is what a yes agrees to, where Text varies from one asking to the next.
	Subject string
	// Memo is what the asker must know of this asking when the yes comes, which may be in a repeat of the call.
	Memo string
	// Destination is where the answer will be sent.
	Destination string
	// Failure is what went wrong with the last try, and Remark anything else that the user should read first.
	Failure error
	Remark  phrase.Phrase
	Fields  []Field
	Choices []Choice
	// Review is the preview in a question of that kind.
	Review *result.Review
}

// QuestionKind says what answer a question needs.
type QuestionKind string

// The kinds. The first two need a yes; the answers to the others must never pass through a model.
const (
	Approval QuestionKind = "approval"
	Confirm  QuestionKind = "confirm"
	Secret   QuestionKind = "secret"
	Form     QuestionKind = "form"
	Pick     QuestionKind = "choice"
	// Review is an Approval for the console, whose rows come as data, and may hold revealed values.
	Review QuestionKind = "review"
)

// Field is something to type.
type Field struct {
	Name   string `json:"name"`
	Label  string `json:"label"`
	Secret bool   `json:"secret,omitempty"`
	Value  string `json:"value,omitempty"`
}

// Choice is something to pick.
type Choice struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// Answer holds the fields' values by name, and what was picked under ChoiceField.
type Answer map[string]string

// ChoiceField is the answer to a Pick.
const ChoiceField = "choice"

// MemoField holds the Memo of an earlier asking, if that is the one that was answered.
const MemoField = "memo"

// MemoAnswered returns the Memo of the question as the user saw it.
func (q Question) MemoAnswered(answer Answer) string { return cmp.Or(answer[MemoField], q.Memo) }

// The ways to get no answer.
var (
	ErrDeclined    = errors.New("the user declined")
	ErrNobodyToAsk = errors.New("there is nobody to ask")
	// ErrAnswerLater ends the call without a trace, for a client that will repeat it with the answer.
	ErrAnswerLater = errors.New("the answer comes with the next call")
)

// NoOtherRoute ends a refusal that the model might otherwise try to get round.
var NoOtherRoute = phrase.New("Nothing was changed. Tell the user, and try no other route.")

// Ask puts a question that is needed for what, and fails with a code unless it is answered.
func (c Caller) Ask(ctx context.Context, question Question, what phrase.Phrase) (Answer, error) {
	answer, err := c.Prompt(ctx, question)
	switch {
	case ctx.Err() != nil:
		return nil, fault.Append(fault.ErrCancelled, "Nothing was changed.")
	case err == nil, errors.Is(err, ErrAnswerLater):
		return answer, err
	case errors.Is(err, ErrDeclined):
		return nil, fault.New(fault.ApprovalDenied, "the user did not approve %s. %s", what, NoOtherRoute)
	}
	return nil, fault.New(fault.ApprovalUnavailable,
		"%s needs the user, and there is nobody to ask here. %s", what, NoOtherRoute)
}

// Confirm needs a yes.
func (c Caller) Confirm(ctx context.Context, topic string, text, what phrase.Phrase) error {
	_, err := c.Ask(ctx, Question{Kind: Confirm, Topic: topic, Text: text}, what)
	return err
}
