package page

import (
	"context"
	"time"

	"dsh-dbhub-live/internal/discover"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/hub"
	"dsh-dbhub-live/internal/source"
)

// Saved names a connection that was stored.
type Saved struct {
	Handle string `json:"handle"`
}

func saved(connection source.Connection, err error) (Saved, error) {
	return Saved{connection.Handle}, err
}

// TestResult is how a test ended. One that failed still took time.
type TestResult struct {
	Milliseconds int64  `json:"milliseconds"`
	Error        string `json:"error,omitempty"`
}

func tested(elapsed time.Duration, err error) TestResult {
	result := TestResult{Milliseconds: elapsed.Milliseconds()}
	if err != nil {
		result.Error = fault.From(err).Error()
	}
	return result
}

type sourceRequest struct {
	Source string `json:"source"`
}

func (d door) save(ctx context.Context, caller hub.Caller, form hub.ConnectionForm) (Saved, error) {
	return saved(d.hub.Save(ctx, caller, form))
}

type testFormRequest struct {
	hub.ConnectionForm
	TunnelOnly bool `json:"tunnelOnly"`
}

func (d door) testForm(ctx context.Context, caller hub.Caller, request testFormRequest) (TestResult, error) {
	return tested(d.hub.TestForm(ctx, caller, request.ConnectionForm, request.TunnelOnly)), nil
}

func (d door) test(ctx context.Context, caller hub.Caller, request sourceRequest) (TestResult, error) {
	_, elapsed, err := d.hub.Test(ctx, caller, request.Source, false)
	return tested(elapsed, err), nil
}

type accessRequest struct {
	sourceRequest
	Access source.Access `json:"access"`
}

func (d door) setAccess(ctx context.Context, caller hub.Caller, request accessRequest) (Saved, error) {
	return saved(d.hub.Set(ctx, caller, request.Source, hub.Change{Access: request.Access}))
}

type duplicateRequest struct {
	sourceRequest
	Env     string `json:"env"`
	Replace bool   `json:"replace"`
}

// duplicate copies a connection into the caller's workspace.
func (d door) duplicate(ctx context.Context, caller hub.Caller, request duplicateRequest) (Saved, error) {
	return saved(d.hub.Copy(ctx, caller, request.Source, request.Env, request.Replace))
}

func (d door) remove(ctx context.Context, caller hub.Caller, request sourceRequest) (nothing, error) {
	_, err := d.hub.Remove(ctx, caller, request.Source)
	return nothing{}, err
}

// Scan is what the project's files offer. A form names a candidate by its place, counting from 1.
type Scan struct {
	Candidates list[Candidate] `json:"candidates"`
	Notes      list[string]    `json:"notes"`
	// HasMise means that running mise env may find more.
	HasMise bool `json:"hasMise"`
}

// Candidate is a target and where it was found.
type Candidate struct {
	Label string `json:"label"`
	File  string `json:"file"`
	Name  string `json:"name"`
}

type scanRequest struct {
	Mise bool `json:"mise"`
}

func scan(ctx context.Context, caller hub.Caller, request scanRequest) (Scan, error) {
	candidates, notes := hub.Scan(ctx, caller, request.Mise)
	found := Scan{Notes: notes, HasMise: discover.HasMise(caller.Workspace)}
	for _, candidate := range candidates {
		found.Candidates = append(found.Candidates, Candidate{candidate.Label, candidate.File, candidate.Name})
	}
	return found, nil
}
