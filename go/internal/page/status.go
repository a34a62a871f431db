package page

import (
	"context"
	"time"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/update"
	"dsh-dbhub-live/internal/words"
)

const (
	mostEntries  = 200
	mostRecent   = 5
	recentAge    = 24 * time.Hour
	cleanUpTopic = "cleanUp"
)

// Activity is the newest part of the audit log.
type Activity struct {
	Entries list[LoggedCall] `json:"entries"`
	// Truncated means that older entries pass the filter too.
	Truncated bool `json:"truncated"`
}

// LoggedCall is an entry of the audit log.
type LoggedCall struct {
	audit.Entry
	// Handle is the one that the call's connection has now, and differs from Source after a rename.
	Handle string `json:"handle"`
}

// activityRequest is a filter. What is left empty lets everything through.
type activityRequest struct {
	Source string `json:"source"`
	// Outcome is ok, error, or an error's code.
	Outcome string `json:"outcome"`
	// Recent keeps to the last few entries of the last day.
	Recent bool `json:"recent"`
}

func (r activityRequest) passes(entry audit.Entry) bool {
	return (r.Source == "" || entry.Latest == r.Source) && entry.HasOutcome(r.Outcome) &&
		(!r.Recent || time.Since(entry.Time) < recentAge)
}

func (p page) activity(_ context.Context, _ door.Caller, request activityRequest) (Activity, error) {
	most := mostEntries
	if request.Recent {
		most = mostRecent
	}
	entries, err := p.app.Log.Recent(request.passes, most+1)
	activity := Activity{Truncated: len(entries) > most}
	for _, entry := range entries[:min(len(entries), most)] {
		activity.Entries = append(activity.Entries, LoggedCall{entry, entry.Latest})
	}
	return activity, err
}

// Finding is the result of one check.
type Finding struct {
	OK   bool       `json:"ok"`
	Text words.Text `json:"text"`
}

func worded(findings []result.Finding) (all list[Finding]) {
	for _, finding := range findings {
		all = append(all, Finding{finding.OK, words.ForPage(finding.Text)})
	}
	return all
}

// Diagnosis is what doctor finds.
type Diagnosis struct {
	Findings list[Finding] `json:"findings"`
	// CleanUpOffer asks whether to remove an earlier version's unencrypted passwords, until cleanUp has answered it.
	CleanUpOffer *words.Text `json:"cleanUpOffer,omitempty"`
}

func (p page) diagnose(ctx context.Context, caller door.Caller, _ nothing) (diagnosis Diagnosis, _ error) {
	caller.Prompt = func(_ context.Context, question door.Question) (door.Answer, error) {
		if question.Topic == cleanUpTopic {
			diagnosis.CleanUpOffer = new(words.ForPage(question.Text))
		}
		return nil, door.ErrNobodyToAsk
	}
	findings := p.app.Setup.Doctor(ctx, caller, false)
	diagnosis.Findings = worded(findings)
	return diagnosis, nil
}

type cleanUpRequest struct {
	Remove bool `json:"remove"`
}

// cleanUp answers the offer. It returns the findings, which say if something could not be removed.
func (p page) cleanUp(ctx context.Context, caller door.Caller, request cleanUpRequest) (list[Finding], error) {
	verdict := door.ErrDeclined
	if request.Remove {
		verdict = nil
	}
	return worded(p.app.Setup.Doctor(ctx, answering(caller, cleanUpTopic, verdict), false)), nil
}

type updateRequest struct {
	// Now looks again even if the last look was recent.
	Now bool `json:"now"`
}

func (p page) checkUpdate(ctx context.Context, _ door.Caller, request updateRequest) (update.News, error) {
	return p.updates.Check(ctx, request.Now), nil
}
