package mcpserver

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"dsh-dbhub-live/internal/hub"
)

// asker puts one call's questions to the user, through MCP elicitation.
type asker struct {
	server  *server.MCPServer
	request mcp.CallToolRequest
	// pending is the result that carries a question to a client that answers by calling again.
	pending *mcp.CallToolResult
}

func (a *asker) ask(ctx context.Context, question hub.Question) error {
	if !canElicit(ctx) {
		return hub.ErrNobodyToAsk
	}
	params := mcp.ElicitationParams{Message: question.Text, RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{}}}
	if mcp.IsModernProtocol(server.RequestProtocolVersion(ctx)) {
		return a.askByRetry(question, params)
	}
	answer, err := a.server.RequestElicitation(ctx, mcp.ElicitationRequest{Params: params})
	if err != nil {
		return hub.ErrNobodyToAsk
	}
	return verdict(answer)
}

// asked holds the subjects of the questions that await an answer, by a random ticket.
var asked sync.Map

// askByRetry serves the protocol from 2026-07-28 on, in which the server cannot send
// requests. A ticket makes each answer good once, and for the question that was shown.
func (a *asker) askByRetry(question hub.Question, params mcp.ElicitationParams) error {
	const id = "approval"
	subject := sha256.Sum256([]byte(question.Subject))
	shown, _ := asked.LoadAndDelete(a.request.Params.RequestState)
	if answer := server.ElicitationResponse(a.request.Params.InputResponses, id); answer != nil && shown == subject {
		return verdict(answer)
	}
	ticket := rand.Text()
	asked.Store(ticket, subject)
	a.pending = server.NewInputRequestBuilder(ticket).Elicit(id, params).ToolResult()
	return hub.ErrAnswerLater
}

func verdict(answer *mcp.ElicitationResult) error {
	if answer.Action != mcp.ElicitationResponseActionAccept {
		return hub.ErrDeclined
	}
	return nil
}

func canElicit(ctx context.Context) bool {
	if request := server.RequestProtocolInfoFromContext(ctx); request != nil && request.Modern {
		return request.ClientCapabilities != nil && request.ClientCapabilities.Elicitation != nil
	}
	session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo)
	return ok && session.GetClientCapabilities().Elicitation != nil
}
