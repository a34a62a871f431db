package inspect

import (
	"cmp"
	"context"
	"time"

	"dsh-dbhub-live/internal/diagnose"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/schema"
)

const diagnosisLimit = 20 * time.Second

// diagnosis lists a report. The usual limit of lines holds if the request has none.
func diagnosis(examine diagnose.Diagnosis, usualLimit int) answer {
	return func(ctx context.Context, v visit) (schema.Listing, error) {
		ctx, cancel := v.limitDiagnosis(ctx)
		defer cancel()
		report, err := examine(ctx, v.session.Conn, diagnose.Request{
			Pattern: v.Pattern, Schema: v.Schema, Table: v.Table, IsFull: v.DetailLevel == "full", Quote: v.catalog().Quote,
		})
		if err == nil && len(report.Lines) == 0 && v.Schema+v.Table != "" {
			// Nothing found must not be taken for nothing wrong, if it is the name that is wrong.
			_, missing, _ := v.catalog().Tables(ctx, schema.Request{Schema: v.Schema, Table: v.Table})
			report.Notes = append(report.Notes, missing)
		}
		items := make([]schema.Item, len(report.Lines))
		for i, line := range report.Lines {
			items[i].Sentence = line.Scrubbed(v.session.Login.Scrub)
		}
		for i, note := range report.Notes {
			report.Notes[i] = note.Scrubbed(v.session.Login.Scrub)
		}
		v.Limit = cmp.Or(v.Limit, usualLimit)
		return schema.NewListing(items, v.Request, report.Count, report.Notes...), err
	}
}

// limitDiagnosis ends it early, since what has been found by then is worth more than a TIMEOUT.
func (v visit) limitDiagnosis(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, min(v.source.ReadLimit()*3/4, diagnosisLimit))
}

// Checkup says what is wrong with a source, and who blocks whom there.
func (in Inspector) Checkup(
	ctx context.Context, caller door.Caller, source string,
) (found diagnose.Checkup, err error) {
	search := Request{Request: schema.Request{ObjectType: "health"}}
	err = in.inspect(ctx, caller, source, search, func(ctx context.Context, v visit) (_ int, err error) {
		ctx, cancel := v.limitDiagnosis(ctx)
		defer cancel()
		found, err = diagnose.Examine(ctx, v.session.Conn, diagnose.Request{IsFull: true, Quote: v.catalog().Quote})
		scrub := v.session.Login.Scrub
		for i, finding := range found.Findings {
			found.Findings[i].Evidence = finding.Evidence.Scrubbed(scrub)
		}
		for i, waiter := range found.Blocking {
			found.Blocking[i].Summary, found.Blocking[i].Statement = waiter.Summary.Scrubbed(scrub), scrub(waiter.Statement)
		}
		found.NotSeen = found.NotSeen.Scrubbed(scrub)
		return len(found.Findings), err
	})
	return found, err
}
