package hub

import (
	"context"
	"errors"

	"dsh-dbhub-live/internal/fault"
)

// Question is put to the user by whichever door the call came through.
type Question struct {
	Kind QuestionKind `json:"kind"`
	// Topic says what it is about, for a page that words it in the user's language.
	Topic string `json:"topic,omitempty"`
	// Text is the question in English.
	Text string `json:"-"`
	// Subject is what a yes agrees to, where Text varies from one asking to the next.
	Subject string `json:"-"`
	// Destination is where the answer will be sent.
	Destination string `json:"destination,omitempty"`
	// Problem is why the user is asked, or asked again.
	Problem string   `json:"problem,omitempty"`
	Fields  []Field  `json:"fields,omitempty"`
	Choices []Choice `json:"choices,omitempty"`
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

// The ways to get no answer.
var (
	ErrDeclined    = errors.New("the user declined")
	ErrNobodyToAsk = errors.New("there is nobody to ask")
	// ErrAnswerLater ends the call without a trace, for a client that will repeat it with the answer.
	ErrAnswerLater = errors.New("the answer comes with the next call")
)

// ask puts a question that is needed for what, and fails with a code unless it is answered.
func (c Caller) ask(ctx context.Context, question Question, what string) (Answer, error) {
	answer, err := c.Ask(ctx, question)
	switch {
	case ctx.Err() != nil:
		return nil, adding(errCancelled, "Nothing was changed.")
	case err == nil, errors.Is(err, ErrAnswerLater):
		return answer, err
	case errors.Is(err, ErrDeclined):
		return nil, fault.New(fault.ApprovalDenied, "the user did not approve %s. %s", what, noOtherRoute)
	}
	return nil, fault.New(fault.ApprovalUnavailable, "%s needs the user, and there is nobody to ask here. %s", what, noOtherRoute)
}

// confirm needs a yes.
func (c Caller) confirm(ctx context.Context, topic, text, what string) error {
	_, err := c.ask(ctx, Question{Kind: Confirm, Topic: topic, Text: text}, what)
	return err
}
