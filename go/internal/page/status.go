package page

import (
	"context"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/hub"
	"dsh-dbhub-live/internal/update"
)

const (
	mostEntries      = 200
	mostRecentErrors = 5
	cleanUpTopic     = "cleanUp"
)

// Activity is the newest part of the audit log.
type Activity struct {
	Entries list[audit.Entry] `json:"entries"`
	// Truncated means that older entries pass the filter too.
	Truncated bool `json:"truncated"`
}

// activityRequest is a filter. What is left empty lets everything through.
type activityRequest struct {
	Source string `json:"source"`
	// Outcome is ok, error, or an error's code.
	Outcome string `json:"outcome"`
}

func (r activityRequest) passes(entry audit.Entry) bool {
	return (r.Source == "" || entry.Source == r.Source) && entry.HasOutcome(r.Outcome)
}

func (d door) activity(_ context.Context, _ hub.Caller, request activityRequest) (Activity, error) {
	entries, err := d.hub.Audit(request.passes, mostEntries+1)
	return Activity{entries[:min(len(entries), mostEntries)], len(entries) > mostEntries}, err
}

// Diagnosis is what doctor finds, and the last calls that failed.
type Diagnosis struct {
	Findings     list[hub.Finding] `json:"findings"`
	RecentErrors list[audit.Entry] `json:"recentErrors"`
	// CleanUpOffer is doctor's question on an earlier version's plaintext, until cleanUp has answered it.
	CleanUpOffer string `json:"cleanUpOffer,omitempty"`
}

func (d door) diagnose(ctx context.Context, caller hub.Caller, _ nothing) (diagnosis Diagnosis, err error) {
	caller.Ask = func(_ context.Context, question hub.Question) (hub.Answer, error) {
		if question.Topic == cleanUpTopic {
			diagnosis.CleanUpOffer = question.Text
		}
		return nil, hub.ErrNobodyToAsk
	}
	findings := d.hub.Doctor(ctx, caller, false)
	diagnosis.Findings = findings
	diagnosis.RecentErrors, err = d.hub.Audit(activityRequest{Outcome: "error"}.passes, mostRecentErrors)
	return diagnosis, err
}

type cleanUpRequest struct {
	Remove bool `json:"remove"`
}

// cleanUp answers the offer. It returns the findings, which say if something could not be removed.
func (d door) cleanUp(ctx context.Context, caller hub.Caller, request cleanUpRequest) (list[hub.Finding], error) {
	verdict := hub.ErrDeclined
	if request.Remove {
		verdict = nil
	}
	return d.hub.Doctor(ctx, answering(caller, cleanUpTopic, verdict), false), nil
}

type updateRequest struct {
	// Now looks again even if the last look was recent.
	Now bool `json:"now"`
}

func (d door) checkUpdate(ctx context.Context, _ hub.Caller, request updateRequest) (update.News, error) {
	return d.updates.Check(ctx, request.Now), nil
}
