package query

import (
	"context"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/plan"
	"dsh-dbhub-live/internal/policy"
	"dsh-dbhub-live/internal/preview"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/statement"
)

// dryRun says what a script would do. It only reads, so any connection allows it.
func dryRun(
	ctx context.Context, j *job, s *session.Session, script []*statement.Statement, record *audit.Record,
) (result.Result, error) {
	record.Kind, record.Decision = audit.Read, audit.Allowed
	switch {
	case j.Export != "":
		return result.Result{}, fault.New(fault.InvalidInput, "a dry run has no rows to export. Leave one of the two out.")
	case plan.TriesIndexes(script):
		return comparePlans(ctx, j, s, script)
	case firstWrite(script).IsZero():
		return showPreview(ctx, s, previewScript(j, s, script),
			phrase.New("Its text shows only reads, which a dry run does not run."))
	}
	if err := j.checkWrite(script); err != nil {
		return result.Result{}, err
	}
	return showPreview(ctx, s, previewScript(j, s, script), ifSent(j))
}

// showPreview makes a result of what the question about a write would show.
func showPreview(ctx context.Context, s *session.Session, show previewer, last phrase.Phrase) (result.Result, error) {
	shown, err := show(ctx)
	if ctx.Err() != nil {
		return result.Result{}, fault.Append(fault.ErrCancelled, "Nothing was changed.")
	}
	if err != nil {
		return result.Result{}, err
	}
	first := phrase.New("Dry run: nothing was changed.")
	lines := shown.Lines(preview.Frame{First: first, Last: last, Scrub: s.Login.Scrub, IsReply: true})
	review := reviewOf(shown, preview.Frame{Last: last, Scrub: s.Login.Scrub, IsReply: true})
	return result.Result{Kind: result.DryRun, Preview: lines, Review: review, Notices: shown.Notices}, nil
}

// ifSent says what stands between a write and the database.
func ifSent(j *job) phrase.Phrase {
	switch policy.Write(j.source.Access, j.caller.Mode) {
	case policy.RefusedByConnection:
		return phrase.New("The write itself would be refused, since %s is read-only.", j.source.Name())
	case policy.RefusedByHost:
		return phrase.New("The write itself would be refused, since this DSH session is in read-only mode.")
	}
	return phrase.Phrase{}
}

func comparePlans(
	ctx context.Context, j *job, s *session.Session, script []*statement.Statement,
) (result.Result, error) {
	limit := j.source.ReadLimit()
	ctx, cancel := s.Limit(ctx, limit, script)
	defer cancel()
	s.HasState = true
	rows := render.NewCollector(result.Read, j.maxRows, s.Login.Scrub).Within(j.caller.MaxBytes)
	err := plan.Compare(ctx, s.Conn, j.source.Masker, script, rows)
	return rows.Result(), explain(ctx, s, limit, err, script[len(script)-1])
}
