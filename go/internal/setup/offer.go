package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"dsh-dbhub-live/internal/discover"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

// userCanCorrect reports whether the user could mend a failure by describing the connection.
func userCanCorrect(err error) bool {
	return fault.Is(err, fault.InvalidInput) || fault.Is(err, fault.SourceUnreachable) ||
		fault.Is(err, fault.UnknownDatabase)
}

// offer lets the user give the connection as a string, as fields or from a scan, until one works.
// With nobody to ask, the problem stands.
func (c *configuring) offer(
	ctx context.Context, given source.Fields, login source.Login, problem error,
) (d draft, _ error) {
	question := door.Question{
		Kind: door.Pick, Topic: "method", Text: phrase.New("How do you want to set up the connection %q?", c.place.env),
		Choices: []door.Choice{
			{Value: "string", Label: "Paste a connection string"},
			{Value: "fields", Label: "Fill in the fields"},
			{Value: "scan", Label: "Scan this project's files"},
		},
	}
	if discover.HasMise(c.caller.Workspace) {
		question.Choices = append(question.Choices,
			door.Choice{Value: "mise", Label: "Run mise env, which executes this project's code"})
	}
	// With no type given, the form starts at the first engine. An unknown type is left blank for the user to choose.
	engine := source.EngineNamed(cmp.Or(c.Type, string(source.Engines()[0].Engine)))
	typed := door.Answer{
		"type": string(engine), "host": c.Host, "port": string(c.Port), "database": c.Database, "user": c.User,
	}
	for attempt := 0; attempt < maxAttempts && userCanCorrect(problem); attempt++ {
		if attempt > 0 || c.Host != "" || c.base != nil {
			question.Failure = withTriesLeft(problem, attempt)
		}
		method, err := askInTime(ctx, c.caller, question, phrase.New("the connection"))
		if errors.Is(err, door.ErrNobodyToAsk) {
			break
		}
		if err != nil && question.Failure != nil {
			return d, fault.Append(err, "What was tried first gave %s", fault.From(question.Failure))
		} else if err != nil {
			return d, err
		}
		if d, problem = c.describe(ctx, method[door.ChoiceField], typed, question.Failure); problem == nil {
			d.Target, problem = given.WithTunnel(d.Target)
		}
		if problem != nil {
			continue
		}
		d.login.SSHUser, d.login.SSHJump = login.SSHUser, login.SSHJump
		d.login.SSHPassword, d.login.SSHPassphrase = login.SSHPassword, login.SSHPassphrase
		if problem = c.consent(ctx, d); problem == nil {
			d, problem = c.manager.testLogin(ctx, c.caller, d)
		}
	}
	return d, problem
}

// describe gets a draft by one method. The fields start as typed has them, and what the user enters is put there.
func (c *configuring) describe(
	ctx context.Context, method string, typed door.Answer, problem error,
) (d draft, err error) {
	workspace := c.caller.Workspace
	switch method {
	case "scan", "mise":
		return c.pick(ctx, scan(ctx, c.caller, method == "mise"))
	case "string":
		answer, err := c.caller.Ask(ctx, door.Question{
			Kind: door.Form, Topic: "string", Text: phrase.New("Paste the connection string."), Failure: problem,
			Fields: []door.Field{{Name: "url", Label: "Connection string", Secret: true}},
		}, phrase.New("the connection"))
		if err == nil {
			d.Target, d.login, err = source.Parse(answer["url"], workspace)
		}
		return d, err
	}
	fields := []door.Field{
		{Name: "type", Label: "Type", Value: typed["type"]},
		{Name: "host", Label: "Host, or SQLite file", Value: typed["host"]},
		{Name: "port", Label: "Port", Value: typed["port"]},
		{Name: "database", Label: "Database", Value: typed["database"]},
		{Name: "user", Label: "Account", Value: typed["user"]},
		{Name: "password", Label: "Password", Secret: true},
	}
	answer, err := c.caller.Ask(ctx, door.Question{
		Kind: door.Form, Topic: "fields", Text: phrase.New("Describe the connection."), Failure: problem, Fields: fields,
	}, phrase.New("the connection"))
	if err != nil {
		return d, err
	}
	maps.Copy(typed, answer)
	d.Target, d.login, err = source.Fields{
		Engine: answer["type"], Host: answer["host"], Port: answer["port"], Database: answer["database"],
		User: answer["user"], Password: answer["password"],
	}.Resolve(workspace)
	// These fields have no place for the rest, so correcting a typo must not drop it.
	if c.base != nil && c.base.Engine.Protocol() == d.Engine.Protocol() {
		d.Target = withOptionsOf(c.base.Target, d.Target)
		d.TLS, d.SearchPath = c.base.TLS, c.base.SearchPath
	}
	return d, err
}

func (c *configuring) pick(ctx context.Context, found discover.Result) (draft, error) {
	question := door.Question{
		Kind: door.Pick, Topic: "candidate",
		Text: phrase.New("Which of these connections?"), Remark: phrase.Join(" ", scanNotes(found)...),
	}
	for i, candidate := range found.Candidates {
		label := fmt.Sprintf("%s (%s)", candidate.Target, strings.TrimSpace(candidate.File+" "+candidate.Name))
		question.Choices = append(question.Choices, door.Choice{Value: strconv.Itoa(i + 1), Label: label})
	}
	if len(question.Choices) == 0 {
		if question.Remark.IsZero() {
			question.Remark = phrase.New("Give it another way.")
		}
		return draft{}, fault.New(fault.InvalidInput, "no connection was found in the project. %s", question.Remark)
	}
	answer, err := c.caller.Ask(ctx, question, phrase.New("a connection from the scan"))
	if err != nil {
		return draft{}, err
	}
	number, _ := strconv.Atoi(answer[door.ChoiceField])
	return numbered(found, number)
}
