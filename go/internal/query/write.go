package query

import (
	"context"
	"errors"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/capture"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/journal"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/txn"
)

// write puts a script that has been let through on record, and then runs it once, keeping its rows.
func write(
	ctx context.Context, j *job, s *session.Session, script []*statement.Statement, record *audit.Record, agreed terms,
) (result.Result, error) {
	kept := j.journal.Begin(j.source.Connection, journal.Note{Statement: record.Statement})
	defer kept.Close()
	keeper := capture.NewKeeper(s.Conn, script, kept, agreed.promised)
	keeper.Load(agreed.input)
	res, err := transact(ctx, j, s, script, record, append([]txn.Hook{keeper.Hook()}, agreed.hooks...))
	if fault.Is(err, fault.PreviewStale) && agreed.onStale != nil {
		agreed.onStale()
	}
	return offerUndo(res, err, kept.ID(), keeper.NotUndone())
}

func transact(
	ctx context.Context, j *job, s *session.Session, script []*statement.Statement, record *audit.Record, hooks []txn.Hook,
) (result.Result, error) {
	if err := reserve(record); err != nil {
		return result.Result{}, err
	}
	limit := j.source.WriteLimit()
	ctx, cancel := s.Limit(ctx, limit, script)
	defer cancel()

	s.HasState = true
	rows := render.NewCollector(result.Write, j.maxRows, s.Login.Scrub).Within(j.caller.MaxBytes)
	report := runMasked(ctx, j, s, script, rows, hooks)
	record.Rows, record.Transaction = rows.Rows(), report.Outcome.Overall()
	if report.Err == nil {
		noteSession(script, rows)
	}
	res := rows.Result()
	res.Outcome = report.Outcome
	for i := range min(len(res.Sets), len(report.StatementOfSet)) {
		res.Sets[i].Fate = report.Outcome[report.StatementOfSet[i]]
	}
	if report.Err == nil {
		return res, nil
	}

	// What stays must be shown, since the ids and rows that it returned cannot be had again. The rest would mislead.
	if !report.Outcome.Has(result.Committed, result.SelfManaged) {
		res.Sets = nil
	}
	var err error
	// On MySQL, reading the catalog would commit a transaction that could not be rolled back.
	if report.Failed < len(script) && report.RollbackErr == nil {
		err = explain(ctx, s, limit, report.Err, script[report.Failed])
	} else {
		err = s.Failure(ctx, limit, report.Err)
	}
	if report.Failed < len(script) {
		err = atStatement(err, report.Failed, script)
	}
	return res, withOutcome(err, report)
}

// reserve puts a write in the audit log before it runs.
func reserve(record *audit.Record) error {
	if err := record.Reserve(); err != nil {
		return fault.New(fault.AuditFailed,
			"the write did not run, because it cannot be put in the audit log: %v. %s", err, audit.CheckDataFolder)
	}
	record.Transaction = result.Outcome{result.Unknown}.Overall() // in case of a panic
	return nil
}

// withOutcome adds to a write's failure what became of its statements.
func withOutcome(err error, report txn.Report) error {
	if !fault.Is(err, fault.ExecutionError) && report.Outcome.Has(result.Unknown, result.Lost) {
		err = fault.New(fault.OutcomeUnknown, "%s", fault.From(err).Text)
	}
	err = fault.Append(fault.From(err), "Outcome: %s.", report.Outcome)
	if errors.Is(report.RollbackErr, engine.ErrStaysLocked) {
		err = fault.Append(err, "%s", fault.From(report.RollbackErr).Text)
	}
	return err
}
