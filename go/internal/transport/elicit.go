package transport

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/view"
	"dsh-dbhub-live/internal/words"
)

// Where the shim finds, in an elicitation's _meta, what is asked, and the message in both of the page's languages.
const (
	questionKey = "dsh-dbhub-live/question"
	textKey     = "dsh-dbhub-live/text"
)

// asker puts one call's questions to the user, through MCP elicitation.
type asker struct {
	request *mcp.CallToolRequest
	// isShim means that the answer goes from the user's page straight to us.
	isShim bool

	// These are for a client that answers by calling again. It has said yes to agreed, and pending is the result that
	// carries the next question.
	agreed  []subject
	pending *mcp.CallToolResult
}

func (a *asker) ask(ctx context.Context, question door.Question) (door.Answer, error) {
	needsOnlyAYes := question.Kind == door.Approval || question.Kind == door.Confirm
	switch {
	case !a.canElicit(), !needsOnlyAYes && !a.isShim:
		return nil, door.ErrNobodyToAsk
	case a.answersByRetry():
		return a.askByRetry(question)
	case !a.isShim:
		return a.send(ctx, words.Person.Say(question.Text), nil)
	}
	text := words.ForPage(question.Text)
	meta := map[string]any{textKey: text}
	if question.Kind != door.Approval {
		meta[questionKey] = forShim(question)
	}
	return a.send(ctx, text.En, meta)
}

// elicit asks the shim for something that it answers by itself.
func (a *asker) elicit(ctx context.Context, text string, details any) (door.Answer, error) {
	return a.send(ctx, text, map[string]any{questionKey: details})
}

func (a *asker) send(ctx context.Context, text string, meta map[string]any) (door.Answer, error) {
	params := a.elicitation(text)
	params.Meta = meta
	result, err := a.request.Session.Elicit(ctx, params)
	if err != nil {
		return nil, door.ErrNobodyToAsk
	}
	answer := door.Answer{}
	for name, value := range result.Content {
		answer[name], _ = value.(string)
	}
	delete(answer, door.MemoField)
	return answer, a.verdict(result)
}

// Question is what the shim is told of a question, beside its text.
type Question struct {
	Kind        door.QuestionKind `json:"kind"`
	Topic       string            `json:"topic,omitempty"`
	Destination string            `json:"destination,omitempty"`
	Failure     *view.Failure     `json:"failure,omitempty"`
	Remark      words.Text        `json:"remark,omitzero"`
	Fields      []door.Field      `json:"fields,omitempty"`
	Choices     []door.Choice     `json:"choices,omitempty"`
	Review      *view.Review      `json:"review,omitempty"`
	// Engines are the options of the field named type, if there is one.
	Engines []view.Engine `json:"engines,omitempty"`
}

func forShim(q door.Question) Question {
	var engines []view.Engine
	if slices.ContainsFunc(q.Fields, func(field door.Field) bool { return field.Name == "type" }) {
		engines = view.Engines()
	}
	var review *view.Review
	if q.Review != nil {
		review = new(view.OfReview(*q.Review))
	}
	return Question{
		q.Kind, q.Topic, q.Destination, view.OfError(q.Failure), words.ForPage(q.Remark), q.Fields, q.Choices, review,
		engines,
	}
}

// approveField is what the user of another client must set. Some clients accept a form without fields unseen.
const approveField = "approve"

func (a *asker) elicitation(text string) *mcp.ElicitParams {
	schema := map[string]any{"type": "object", "properties": map[string]any{}}
	if !a.isShim {
		field := map[string]any{"type": "boolean", "title": "Go ahead", "default": false}
		schema["properties"], schema["required"] = map[string]any{approveField: field}, []string{approveField}
	}
	return &mcp.ElicitParams{Message: text, RequestedSchema: schema}
}

// subject is a question as it was shown.
type subject struct {
	digest [sha256.Size]byte
	memo   string
}

// askByRetry serves the protocol from 2026-07-28 on, in which the server cannot send
// requests. A ticket makes each answer good once, and for the question that was shown.
func (a *asker) askByRetry(question door.Question) (door.Answer, error) {
	const id = "approval"
	if earlier, ok := redeemTicket(a.request.Params.RequestState); ok {
		if answer, ok := a.request.Params.InputResponses[id].(*mcp.ElicitResult); ok {
			if err := a.verdict(answer); err != nil {
				return nil, err
			}
			a.agreed = earlier
		}
	}
	this := subject{sha256.Sum256([]byte(cmp.Or(question.Subject, question.Text.String()))), question.Memo}
	if i := slices.IndexFunc(a.agreed, func(s subject) bool { return s.digest == this.digest }); i >= 0 {
		return door.Answer{door.MemoField: a.agreed[i].memo}, nil
	}
	ticket := issueTicket(append(a.agreed, this))
	params := a.elicitation(words.Person.Say(question.Text))
	a.pending = &mcp.CallToolResult{RequestState: ticket, InputRequests: mcp.InputRequestMap{id: params}}
	return nil, door.ErrAnswerLater
}

func (a *asker) verdict(answer *mcp.ElicitResult) error {
	switch approves, isAnswered := answer.Content[approveField].(bool); {
	case answer.Action != "accept", isAnswered && !approves:
		return door.ErrDeclined
	case !isAnswered && !a.isShim:
		return door.ErrNobodyToAsk // the client accepted without showing the form
	}
	return nil
}

func (a *asker) canElicit() bool {
	capabilities := a.request.ClientCapabilities()
	return capabilities != nil && capabilities.Elicitation != nil
}

// answersByRetry looks at the call itself, since a client that began with a handshake was given an earlier protocol.
func (a *asker) answersByRetry() bool {
	version, _ := a.request.Params.Meta[mcp.MetaKeyProtocolVersion].(string)
	return version >= "2026-07-28"
}
