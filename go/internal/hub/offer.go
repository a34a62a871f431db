package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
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
	typed := Answer{"type": c.Type, "host": c.Host, "port": string(c.Port), "database": c.Database, "user": c.User}
	for attempt := 0; attempt < maxAttempts && worthAnotherWay(problem); attempt++ {
		if attempt > 0 || c.Host != "" || c.base != nil {
			question.Problem = withTriesLeft(problem, attempt)
		}
		method, err := c.caller.askInTime(ctx, question, "the connection")
		if errors.Is(err, ErrNobodyToAsk) {
			break
		}
		if err != nil && question.Problem != "" {
			return d, adding(err, "What was tried first gave "+question.Problem)
		} else if err != nil {
			return d, err
		}
		if d, problem = c.describe(ctx, method[ChoiceField], typed, question.Problem); problem == nil {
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

// describe gets a draft by one method. The fields start as typed has them, and what the user enters is put there.
func (c *configuring) describe(ctx context.Context, method string, typed Answer, problem string) (d draft, err error) {
	workspace := c.caller.Workspace
	switch method {
	case "scan", "mise":
		return c.pick(ctx, scan(ctx, c.caller, method == "mise"))
	case "string":
		answer, err := c.caller.ask(ctx, Question{
			Kind: Form, Topic: "string", Text: "Paste the connection string.", Problem: problem,
			Fields: []Field{{Name: "url", Label: "Connection string", Secret: true}},
		}, "the connection")
		if err == nil {
			d.Target, d.login, err = source.Parse(answer["url"], workspace)
		}
		return d, err
	}
	question := Question{Kind: Form, Topic: "fields", Text: "Describe the connection.", Problem: problem, Fields: []Field{
		{Name: "type", Label: "Type", Value: typed["type"]},
		{Name: "host", Label: "Host, or SQLite file", Value: typed["host"]},
		{Name: "port", Label: "Port", Value: typed["port"]},
		{Name: "database", Label: "Database", Value: typed["database"]},
		{Name: "user", Label: "Account", Value: typed["user"]},
		{Name: "password", Label: "Password", Secret: true},
	}}
	answer, err := c.caller.ask(ctx, question, "the connection")
	if err != nil {
		return d, err
	}
	maps.Copy(typed, answer)
	d.login = source.Login{User: strings.TrimSpace(answer["user"]), Password: answer["password"]}
	fields := source.Fields{
		Engine: answer["type"], Host: answer["host"], Port: answer["port"], Database: answer["database"],
	}
	d.Target, err = fields.Target(workspace)
	// These fields have no place for the rest, so correcting a typo must not drop it.
	if c.base != nil && c.base.Engine.Protocol() == d.Engine.Protocol() {
		d.Target = withOptionsOf(c.base.Target, d.Target)
		d.TLS, d.SearchPath = c.base.TLS, c.base.SearchPath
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
