package hub

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/statement"
)

// read returns the script's results, or else says why it is not all reads.
func (c *call) read(ctx context.Context) (text, notARead string, err error) {
	page := render.NewPage(c.maxRows, moreRowsAdvice, c.session.login.Scrub)
	skipped, notARead, err := c.readAll(ctx, c.source.ReadLimit(), page, func(string) bool { return !page.Full() })
	if c.record.Rows = page.Rows(); notARead != "" || err != nil {
		return "", notARead, c.withResults(err, page)
	}
	c.noteSession(page)
	footer := ""
	if skipped > 0 {
		footer = fmt.Sprintf("(truncated: the result is full, so %s did not run; send them in another call)", display.Count(int64(skipped), "statement"))
	}
	return page.Text(heading(c.source.Connection), footer), "", nil
}

// readAll runs each statement as a read for as long as goOn says so, and counts those left.
// A read has no effect, so nothing is lost if a later statement turns out to write.
func (c *call) readAll(ctx context.Context, limit time.Duration, sink engine.Sink, goOn func(sql string) bool) (skipped int, notARead string, err error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	guard := newRoutineGuard(c.session.Conn)
	i, err := guard.judgeAhead(ctx, c.script)
	for err == nil && ctx.Err() == nil {
		if !goOn(c.script[i].SQL) {
			return len(c.script) - i, "", nil
		}
		if err = guard.read(ctx, c.script[i], sink); err != nil || ctx.Err() != nil {
			break
		}
		if i++; i == len(c.script) {
			return 0, "", nil
		}
	}

	isMistake := err != nil && fault.From(err).IsMistake
	switch err = c.session.failureWithNames(ctx, limit, err, c.script[i]); {
	case fault.Is(err, fault.ReadOnlyViolation):
		return 0, c.whyNotARead(i, fault.From(err).Message), nil
	case fault.Is(err, fault.ExecutionError) && isMistake:
		err = c.correctTheSQL(err)
	case fault.Is(err, fault.SourceUnreachable):
		err = adding(err, "Nothing was changed; try again.")
	}
	return 0, "", atStatement(err, i, c.script)
}

func (c *call) correctTheSQL(err error) error {
	return adding(err, c.caller.told("Correct the SQL; dbhub_search_objects shows the real names.", "Correct the SQL."))
}

// withResults puts below an error what the statements before it returned.
func (c *call) withResults(err error, page *render.Page) error {
	if err == nil || page.IsEmpty() {
		return err
	}
	return reworded(err, func(message string) string {
		return message + "\n" + page.TextAfter(len(err.Error())+1, heading(c.source.Connection), "")
	})
}

// noteSession says what a reader who knows the native client would otherwise get wrong.
func (c *call) noteSession(sink engine.Sink) {
	inBlock := false
	for _, st := range c.script {
		if control := st.Control(); control == statement.Begin || control == statement.Commit || control == statement.Rollback {
			inBlock = control == statement.Begin
		}
	}
	if slices.ContainsFunc(c.script, (*statement.Statement).ShowsGuard) {
		sink.Notice("read-only mode, time limits and, in a write, autocommit are set for this call, so their values are not the server's own")
	}
	if inBlock || slices.ContainsFunc(c.script, (*statement.Statement).OutlastsTransaction) {
		sink.Notice("each call is a new session, so what this one set up has ended with it")
	}
}

// textualWrite says why the script is not all reads, if its text shows that.
func (c *call) textualWrite() string {
	for i, st := range c.script {
		if st.Write != "" {
			return c.whyNotARead(i, st.Write)
		}
	}
	return ""
}

func (c *call) whyNotARead(index int, reason string) string {
	subject := "the statement"
	if len(c.script) > 1 {
		subject = fmt.Sprintf("statement %d", index+1)
	}
	return fmt.Sprintf("%s is not a read: %s", subject, strings.TrimSuffix(reason, "."))
}

func moreRowsAdvice(shown int, outOfBytes bool) string {
	if outOfBytes || shown == mostRows {
		return "for the rest, select fewer columns or page with ORDER BY and OFFSET"
	}
	return "for more, raise maxRows or page with ORDER BY and OFFSET"
}
