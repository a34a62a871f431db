package sqlserver

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

const (
	// fatalClass is the severity from which the server ends the session.
	fatalClass = 20

	errTransactionCountChanged = 266
	errEndedInTrigger          = 3609
)

// batch passes the answer to one batch on to a sink.
type batch struct {
	*statement.Statement
	sink engine.Sink
	// isRead batches report no counts, and are stopped once their last result set has filled the sink.
	isRead bool
	// isOwn batches are short and keep the transaction in order, so they are never interrupted.
	isOwn bool

	brake *engine.Brake
	// results counts the batch's own result sets so far, and outputs all that the sink was told is done.
	results, outputs int
	errors           []mssql.Error
}

// command runs SQL of our own and returns its rows.
func (c *conn) command(ctx context.Context, sql string) ([][]string, error) {
	var table engine.Table
	err := c.run(ctx, &batch{Statement: &statement.Statement{SQL: sql}, sink: &table, isOwn: true})
	return table.Rows, err
}

// run sends the batch and reads its answer to the end, which leaves the session ready or closed.
func (c *conn) run(ctx context.Context, b *batch) error {
	sql, args, err := request(b.Statement)
	if err != nil {
		return err
	}
	// The driver must not see ctx itself: it takes a passed deadline for a broken socket.
	running, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	b.brake = engine.Arm(ctx, func(context.Context) {
		if !b.isOwn {
			interrupt()
		}
	}, c.Close)
	defer b.brake.Release()

	answer, err := c.send(running, sql, args)
	if err == nil {
		err = b.relay(answer)
	}
	if fatal := slices.IndexFunc(b.errors, func(e mssql.Error) bool { return e.Class >= fatalClass }); fatal >= 0 {
		err = b.errors[fatal]
	}
	switch {
	case !isEnd(err) && !errors.Is(err, context.Canceled):
		c.Close()
		return engine.Lost(err)
	case len(b.errors) > 0:
		return rejection(b.errors)
	case !isEnd(err) && ctx.Err() != nil:
		return engine.Rejected(fault.ExecutionError, "the batch was cancelled")
	case b.outputs == 0:
		b.sink.Done(-1)
	}
	return nil
}

// relay reads until the answer fails or, with io.EOF, ends.
func (b *batch) relay(answer *reply) error {
	for {
		reached, err := answer.next()
		if err != nil {
			return err
		}
		b.note(reached)
		switch {
		case reached.startsResult:
			if err := b.relayResult(answer); err != nil {
				return err
			}
		case reached.count >= 0 && !b.isRead && !b.failed():
			b.done(reached.count)
		}
	}
}

func (b *batch) relayResult(answer *reply) error {
	names := answer.rows.Columns()
	if !isPlan(names) {
		b.results++
	}
	wanted, cut := !b.failed(), false
	if wanted {
		b.sink.Columns(names)
	}
	row := newRow(answer.rows, len(names))
	end, err := answer.eachRow(len(names), func(values []driver.Value) {
		if wanted && !b.sink.Row(row.cells(values)) {
			wanted = false
			if cut = b.isRead && b.IsLastResult(b.results); cut {
				b.brake.Enough()
			}
		}
	})
	if cut {
		// Whether the rest would have failed must not depend on how soon the server stops.
		b.done(-1)
		return err
	}
	if b.note(end); err != nil || b.failed() {
		return err
	}
	// The driver does not say what kind of statement a count belongs to, so the rows of
	// an OUTPUT clause are known to be changes only where the batch starts with them.
	if b.isRead || b.isOwn || b.outputs > 0 || !b.ChangesRows() {
		end.count = -1
	}
	b.done(end.count)
	return nil
}

// isPlan recognises what SET STATISTICS XML or PROFILE adds after each query, unseen in the batch's text.
func isPlan(columns []string) bool {
	return slices.Contains(columns, "Microsoft SQL Server 2005 XML Showplan") || slices.Contains(columns, "StmtText")
}

func (b *batch) done(affected int64) {
	b.outputs++
	b.sink.Done(affected)
}

// failed batches may run on, but the sink gets nothing from after the first error.
func (b *batch) failed() bool { return len(b.errors) > 0 }

func (b *batch) note(reached step) {
	if !b.failed() {
		for _, notice := range reached.notices {
			b.sink.Notice(notice)
		}
	}
	for _, e := range reached.errors {
		if !b.isWrapperComplaint(e) {
			b.errors = append(b.errors, e)
		}
	}
}

// isWrapperComplaint recognises sp_executesql objecting to a transaction that the batch
// opened or ended on purpose. It undoes nothing, and without parameters would not be raised.
func (b *batch) isWrapperComplaint(e mssql.Error) bool {
	return e.Number == errTransactionCountChanged && len(b.Args) > 0 && b.Control() == statement.SelfManaged &&
		(e.ProcName == "" || strings.HasSuffix(e.ProcName, executeSQL))
}

func (b *batch) raised(number int32) bool {
	return slices.ContainsFunc(b.errors, func(e mssql.Error) bool { return e.Number == number })
}

// rejection gives every error, since the cause and its consequence come as two.
func rejection(all []mssql.Error) error {
	messages := make([]string, len(all))
	for i, e := range all {
		place := strings.TrimSpace(fmt.Sprintf("%s line %d", e.ProcName, e.LineNo))
		messages[i] = fmt.Sprintf("%s (error %d, %s)", strings.TrimSuffix(e.Message, "."), e.Number, place)
	}
	missing := map[int32]fault.NameKind{208: fault.Table, 207: fault.Column}[all[0].Number]
	return fault.Lacking(missing, all[0].Message, engine.Rejected(fault.ExecutionError, strings.Join(messages, ". ")))
}
