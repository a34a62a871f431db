package page

import (
	"context"
	"time"

	"dsh-dbhub-live/internal/discover"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/setup"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/view"
	"dsh-dbhub-live/internal/words"
)

// Remarks are what the user should know of a connection string.
type Remarks struct {
	// Ignored names its options that are not honoured.
	Ignored *words.Text `json:"ignored,omitempty"`
	// ReadOnly means that it asks for a read-only connection, whatever access the user chose.
	ReadOnly bool `json:"readOnly,omitempty"`
}

func remarksOn(options source.Options) Remarks {
	remarks := Remarks{ReadOnly: options.ReadOnly}
	if ignored := options.Ignored.Phrase(); !ignored.IsZero() {
		remarks.Ignored = new(words.ForPage(ignored))
	}
	return remarks
}

// Saved names a connection that was stored, or else has the question that must be agreed to first.
type Saved struct {
	Handle string `json:"handle"`
	// Question asks whether to loosen a connection. The page says yes by repeating its request, with the question's
	// English as agreed. A yes thus holds only while the question stays the same.
	Question *words.Text `json:"question,omitempty"`
	Remarks
	// Failure takes the place of an error where there are answers to remember for the next try.
	Failure *view.Failure `json:"failure,omitempty"`
	remembered
}

// remembered spares the user from typing an SSH password or passphrase twice for one form.
type remembered struct {
	// SSHAnswers goes into the form. It is sealed, and opens only in the binary, for the same SSH route.
	SSHAnswers string `json:"sshAnswers,omitempty"`
}

func (r *remembered) keep(sshAnswers string) { r.SSHAnswers = sshAnswers }

// agreement is the question to which the user has said yes, if any.
type agreement struct {
	Agreed string `json:"agreed"`
}

// saving runs save. If that would loosen a connection in a way that the user has not agreed to, nothing is saved,
// and the reply has the question.
func (a agreement) saving(caller door.Caller, save func(door.Caller) (source.Connection, error)) (Saved, error) {
	var unanswered *words.Text
	ask := caller.Prompt
	caller.Prompt = func(ctx context.Context, question door.Question) (door.Answer, error) {
		if question.Topic != "loosen" {
			return ask(ctx, question)
		}
		if text := words.ForPage(question.Text); text.En != a.Agreed {
			unanswered = &text
			return nil, door.ErrAnswerLater
		}
		return nil, nil
	}
	connection, err := save(caller)
	if unanswered != nil {
		return Saved{Question: unanswered}, nil
	}
	return Saved{Handle: connection.Handle, Remarks: remarksOn(connection.Options)}, err
}

// TestResult is how a test ended. One that failed still took time.
type TestResult struct {
	Milliseconds int64         `json:"milliseconds"`
	Failure      *view.Failure `json:"failure,omitempty"`
	Remarks
	remembered
}

func tested(elapsed time.Duration, err error) TestResult {
	return TestResult{Milliseconds: elapsed.Milliseconds(), Failure: view.OfError(err)}
}

type sourceRequest struct {
	Source string `json:"source"`
}

// changeRequest names a connection, at the revision that the user saw.
type changeRequest struct {
	sourceRequest
	Revision string `json:"revision"`
}

type saveRequest struct {
	setup.ConnectionForm
	agreement
}

func (p page) save(ctx context.Context, caller door.Caller, request saveRequest) (Saved, error) {
	var answers remembered
	request.Remember = answers.keep
	saved, err := request.saving(caller, func(caller door.Caller) (source.Connection, error) {
		return p.app.Setup.Save(ctx, caller, request.ConnectionForm)
	})
	if err != nil && answers.SSHAnswers != "" {
		return Saved{Failure: view.OfError(err), remembered: answers}, nil
	}
	return saved, err
}

type testFormRequest struct {
	setup.ConnectionForm
	TunnelOnly bool `json:"tunnelOnly"`
}

func (p page) testForm(ctx context.Context, caller door.Caller, request testFormRequest) (TestResult, error) {
	var answers remembered
	request.Remember = answers.keep
	options, elapsed, err := p.app.Setup.TestForm(ctx, caller, request.ConnectionForm, request.TunnelOnly)
	result := tested(elapsed, err)
	result.Remarks, result.remembered = remarksOn(options), answers
	return result, nil
}

func (p page) test(ctx context.Context, caller door.Caller, request sourceRequest) (TestResult, error) {
	_, elapsed, err := p.app.Setup.Test(ctx, caller, request.Source, false)
	return tested(elapsed, err), nil
}

type accessRequest struct {
	changeRequest
	agreement
	Access source.Access `json:"access"`
}

func (p page) setAccess(ctx context.Context, caller door.Caller, request accessRequest) (Saved, error) {
	if err := p.app.Setup.CheckRevision(ctx, caller, request.Source, request.Revision); err != nil {
		return Saved{}, err
	}
	return request.saving(caller, func(caller door.Caller) (source.Connection, error) {
		return p.app.Setup.Set(ctx, caller, request.Source, setup.Change{Access: request.Access})
	})
}

type duplicateRequest struct {
	changeRequest
	agreement
	Env     string `json:"env"`
	Replace bool   `json:"replace"`
}

// duplicate copies a connection into the caller's workspace.
func (p page) duplicate(ctx context.Context, caller door.Caller, request duplicateRequest) (Saved, error) {
	if err := p.app.Setup.CheckRevision(ctx, caller, request.Source, request.Revision); err != nil {
		return Saved{}, err
	}
	return request.saving(caller, func(caller door.Caller) (source.Connection, error) {
		return p.app.Setup.Copy(ctx, caller, request.Source, request.Env, request.Replace)
	})
}

func (p page) remove(ctx context.Context, caller door.Caller, request changeRequest) (nothing, error) {
	err := p.app.Setup.CheckRevision(ctx, caller, request.Source, request.Revision)
	if err == nil {
		_, err = p.app.Setup.Remove(ctx, caller, request.Source)
	}
	return nothing{}, err
}

// Scan is what the project's files offer. A form names a candidate by its place, counting from 1.
type Scan struct {
	Candidates list[Candidate]  `json:"candidates"`
	Notes      list[words.Text] `json:"notes"`
	// HasMise means that running mise env may find more.
	HasMise bool `json:"hasMise"`
}

// Candidate is a target and where it was found.
type Candidate struct {
	Label string `json:"label"`
	File  string `json:"file"`
	Name  string `json:"name"`
	// LacksPassword means that the file has a placeholder for it.
	LacksPassword bool `json:"lacksPassword"`
}

type scanRequest struct {
	Mise bool `json:"mise"`
}

func scan(ctx context.Context, caller door.Caller, request scanRequest) (Scan, error) {
	candidates, notes := setup.Scan(ctx, caller, request.Mise)
	found := Scan{Notes: view.Texts(notes), HasMise: discover.HasMise(caller.Workspace)}
	for _, c := range candidates {
		found.Candidates = append(found.Candidates, Candidate{c.Label, c.File, c.Name, c.LacksPassword})
	}
	return found, nil
}
