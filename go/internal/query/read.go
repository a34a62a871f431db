package query

import (
	"context"
	"slices"
	"time"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/lineage"
	"dsh-dbhub-live/internal/load"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/profile"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/routine"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/statement"
)

// read returns the script's results, or else says why it is not all reads after all.
// A read has no effect, so nothing is lost if a later statement turns out to write.
func read(
	ctx context.Context, j *job, s *session.Session, script []*statement.Statement, record *audit.Record,
) (res result.Result, whyWrite phrase.Phrase, err error) {
	var ran int
	switch {
	case j.Export != "":
		res, ran, err = exportAll(ctx, j, s, script, record)
	case j.Output != nil:
		res, ran, err = streamAll(ctx, j, s, script, record)
	default:
		rows := render.NewCollector(result.Read, j.maxRows, s.Login.Scrub).Within(j.caller.MaxBytes)
		ran, err = readEach(ctx, j, s, script, j.source.ReadLimit(), rows, func(string) bool { return !rows.Full() })
		if err == nil {
			profile.NewReader(s.Conn, s.Target.Engine, j.source.Masker).NoteNearValues(ctx, script[:ran], rows)
		}
		res, record.Rows = rows.Result(), rows.Rows()
		if err == nil {
			res.SkippedStatements = len(script) - ran
		}
	}

	switch failure := err; {
	case err == nil, ran == len(script):
		return res, whyWrite, err
	case fault.Is(err, fault.ReadOnlyViolation):
		record.Rows = 0
		return result.Result{}, notARead(script, ran, fault.From(failure).Text.WithoutFullStop()), nil
	case fault.Is(err, fault.ExecutionError) && fault.From(err).IsMistake:
		err = fault.Append(err, "Correct the SQL; dbhub_search_objects shows the real names.")
	case fault.Is(err, fault.SourceUnreachable):
		err = fault.Append(err, "Nothing was changed; try again.")
	}
	return res, whyWrite, atStatement(err, ran, script)
}

// readEach runs each statement as a read for as long as goOn says so, and counts those that succeeded. The rows are
// masked before the sink gets them, and so before any is cut.
func readEach(
	ctx context.Context, j *job, s *session.Session, script []*statement.Statement, limit time.Duration,
	sink engine.Sink, goOn func(sql string) bool,
) (ran int, err error) {
	ctx, cancel := s.Limit(ctx, limit, script)
	defer cancel()
	guard := routine.NewGuard(s.Conn)
	if failed, err := guard.JudgeAhead(ctx, script); err != nil || ctx.Err() != nil {
		return failed, explain(ctx, s, limit, err, script[failed])
	}
	masked, err := lineage.MaskReads(ctx, s.Conn, j.source.Masker, script, guard.Found(), sink)
	if err != nil {
		return 0, explain(ctx, s, limit, err, script[0])
	}
	defer masked.Finish()
	read := guard.Read
	if copied, isCopy := sink.(*load.Copy); isCopy {
		read = copied.Tap(s.Conn, read)
	}
	for ; ran < len(script) && goOn(script[ran].SQL); ran++ {
		err := masked.Read(ctx, script[ran], read)
		if err := explain(ctx, s, limit, err, script[ran]); err != nil {
			return ran, err
		}
	}
	noteSession(script, sink)
	return ran, nil
}

// noteSession says what a reader who knows the native client would otherwise get wrong.
func noteSession(script []*statement.Statement, sink engine.Sink) {
	inBlock := false
	for _, st := range script {
		switch st.Control() {
		case statement.Begin:
			inBlock = true
		case statement.Commit, statement.Rollback:
			inBlock = false
		}
	}
	if slices.ContainsFunc(script, (*statement.Statement).ShowsGuard) {
		sink.Notice(engine.Notice{Code: "ownSettings", Text: phrase.New("read-only mode, time limits and, " +
			"in a write, autocommit are set for this call, so their values are not the server's own")})
	}
	if inBlock || slices.ContainsFunc(script, (*statement.Statement).OutlastsTransaction) {
		sink.Notice(engine.Notice{Code: "sessionEnded", Text: phrase.New(
			"each call is a new session, so what this one set up has ended with it")})
	}
}
