package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/discover"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

// worthAnotherWay reports whether the user could mend a failure by describing the connection.
func worthAnotherWay(err error) bool {
	return err != nil && slices.Contains([]fault.Code{fault.InvalidInput, fault.SourceUnreachable, fault.UnknownDatabase}, fault.From(err).Code)
}

// offer lets the user give the connection as a string, as fields or from a scan, until one works.
// With nobody to ask, the problem stands.
func (c *configuring) offer(ctx context.Context, route source.SSHFields, login source.Login, problem error) (d draft, _ error) {
	question := Question{Kind: Pick, Topic: "method", Text: fmt.Sprintf("How do you want to set up the connection %q?", c.place.env), Choices: []Choice{
		{"string", "Paste a connection string"}, {"fields", "Fill in the fields"}, {"scan", "Scan this project's files"},
	}}
	if discover.HasMise(c.caller.Workspace) {
		question.Choices = append(question.Choices, Choice{"mise", "Run mise env, which executes this project's code"})
	}
	for attempt := 0; attempt < maxAttempts && worthAnotherWay(problem); attempt++ {
		if attempt > 0 || c.Host != "" || c.base != nil {
			question.Problem = problem.Error()
		}
		method, err := c.caller.ask(ctx, question, "the connection")
		if fault.Is(err, fault.ApprovalUnavailable) {
			break
		}
		if err != nil && question.Problem != "" {
			return d, adding(err, "What was tried first gave "+question.Problem)
		} else if err != nil {
			return d, err
		}
		if d, problem = c.describe(ctx, method[ChoiceField]); problem == nil {
			d.Target, problem = route.Before(d.Target)
		}
		if problem != nil {
			continue
		}
		d.login.SSHUser, d.login.SSHJump, d.login.SSHPassword, d.login.SSHPassphrase = login.SSHUser, login.SSHJump, login.SSHPassword, login.SSHPassphrase
		if problem = c.consent(ctx, d); problem == nil {
			d, problem = c.hub.prove(ctx, c.caller, d)
		}
	}
	return d, problem
}

func (c *configuring) describe(ctx context.Context, method string) (d draft, err error) {
	workspace := c.caller.Workspace
	switch method {
	case "scan", "mise":
		return c.pick(ctx, scan(ctx, c.caller, method == "mise"))
	case "string":
		answer, err := c.caller.ask(ctx, Question{Kind: Form, Topic: "string", Text: "Paste the connection string.", Fields: []Field{
			{Name: "url", Label: "Connection string", Secret: true},
		}}, "the connection")
		if err == nil {
			d.Target, d.login, err = source.Parse(answer["url"], workspace)
		}
		return d, err
	}
	answer, err := c.caller.ask(ctx, Question{Kind: Form, Topic: "fields", Text: "Describe the connection.", Fields: []Field{
		{Name: "type", Label: "Type", Value: c.Type},
		{Name: "host", Label: "Host, or SQLite file", Value: c.Host},
		{Name: "port", Label: "Port", Value: string(c.Port)},
		{Name: "database", Label: "Database", Value: c.Database},
		{Name: "user", Label: "Account", Value: c.User},
		{Name: "password", Label: "Password", Secret: true},
	}}, "the connection")
	if err == nil {
		d.login = source.Login{User: strings.TrimSpace(answer["user"]), Password: answer["password"]}
		d.Target, err = source.Fields{Engine: answer["type"], Host: answer["host"], Port: answer["port"], Database: answer["database"]}.Target(workspace)
	}
	return d, err
}

func (c *configuring) pick(ctx context.Context, found discover.Result) (draft, error) {
	question := Question{Kind: Pick, Topic: "candidate", Text: "Which of these connections?", Problem: strings.Join(scanNotes(found), " ")}
	for i, candidate := range found.Candidates {
		question.Choices = append(question.Choices, Choice{strconv.Itoa(i + 1), fmt.Sprintf("%s in %s", candidate.Target, strings.TrimSpace(candidate.File+" "+candidate.Name))})
	}
	if len(question.Choices) == 0 {
		return draft{}, fault.New(fault.InvalidInput, "no connection was found in the project. %s", cmp.Or(question.Problem, "Give it another way."))
	}
	answer, err := c.caller.ask(ctx, question, "a connection from the scan")
	if err != nil {
		return draft{}, err
	}
	number, _ := strconv.Atoi(answer[ChoiceField])
	return numbered(found, number)
}
