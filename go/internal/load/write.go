package load

import (
	"context"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/relation"
	"dsh-dbhub-live/internal/txn"
)

// mostNotices bounds those that are kept of a server, whose trigger may send one for each row.
const mostNotices = 20

// Hook has the transaction load the rows in place of running the Statement. It must come after the keeper's hook.
func (l *Load) Hook(conn engine.Conn) txn.Hook {
	return txn.Hook{Before: func(ctx context.Context, step *txn.Step) error {
		load := l.describe()
		load.Returning = strings.TrimPrefix(step.Statement.SQL, l.Statement.SQL)
		step.RollsBack = l.Table.Kind == relation.Plain && !load.HasTriggers
		step.Run = func(ctx context.Context, sink engine.Sink) error { return l.write(ctx, conn, load, sink) }
		return l.checkUnchanged(ctx, engine.InTransaction(conn))
	}}
}

func (l *Load) write(ctx context.Context, conn engine.Conn, load engine.Load, sink engine.Sink) error {
	blocks, heard := l.readAhead(ctx), &noticeHolder{Sink: sink}
	defer blocks.stop()
	load.Next, load.Sink = blocks.next, heard
	inserted, err := conn.(engine.Loader).Load(ctx, load)
	blocks.stop()
	if err != nil {
		return l.noteFailure(ctx, err, inserted)
	}
	notices := l.notices(blocks.pass)
	if inserted != blocks.sent {
		counts := phrase.New("the server counts %s of the %d that were sent", phrase.Count(inserted, "row"), blocks.sent)
		if !load.HasTriggers && !l.Table.HidesTriggers {
			return fault.New(fault.ExecutionError, "%s, so the table skips some, as under IGNORE_DUP_KEY.", counts)
		}
		notices = append(notices, engine.Notice{Code: "loadCount", Text: phrase.New(
			"%s: a trigger has skipped the others, or put them elsewhere", counts)})
	}
	if len(heard.notices) > 0 && l.scan(ctx, 0).hasSecrets {
		heard.notices = []engine.Notice{{Code: "masked", Text: phrase.New(
			"the server's notices are left out, since they may quote a masked value")}}
	}
	for _, notice := range append(notices, heard.notices...) {
		sink.Notice(notice)
	}
	sink.Done(inserted)
	return nil
}

// noticeHolder keeps the server's notices back until it is known whether they may be shown.
type noticeHolder struct {
	engine.Sink
	notices []engine.Notice
}

func (h *noticeHolder) Notice(notice engine.Notice) {
	if len(h.notices) < mostNotices {
		h.notices = append(h.notices, notice)
	} else if len(h.notices) == mostNotices {
		h.notices = append(h.notices, engine.Notice{Code: "server", Text: phrase.New("the server sent more notices")})
	}
}
