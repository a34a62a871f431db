package hub

import (
	"context"
	"fmt"
	"strings"
	"time"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/render"
)

// read returns the script's results, or else says why it is not all reads.
func (c *call) read(ctx context.Context) (text, notARead string, err error) {
	page := render.NewPage(c.maxRows, moreRowsAdvice, c.session.login.Scrub)
	skipped, notARead, err := c.readAll(ctx, c.source.ReadLimit(), page, func(string) bool { return !page.Full() })
	if notARead != "" || err != nil {
		return "", notARead, err
	}
	c.record.Rows = page.Rows()
	footer := ""
	if skipped > 0 {
		footer = fmt.Sprintf("(truncated: the result is full, so %s did not run; send them in another call)", display.Count(int64(skipped), "statement"))
	}
	return page.Text(heading(c.source.Connection), footer), "", nil
}

// readAll runs each statement as a read for as long as goOn says so, and counts those left.
// A read has no effect, so nothing is lost if a later statement turns out to write.
func (c *call) readAll(ctx context.Context, limit time.Duration, sink engine.Sink, goOn func(sql string) bool) (skipped int, notARead string, err error) {
	for i, st := range c.script {
		if st.Write != "" {
			return 0, c.whyNotARead(i, st.Write), nil
		}
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	guard := newRoutineGuard(c.session.Conn)
	for i, st := range c.script {
		if !goOn(st.SQL) {
			return len(c.script) - i, "", nil
		}
		err := c.session.failureWithNames(ctx, limit, guard.read(ctx, st, sink), st)
		switch {
		case fault.Is(err, fault.ReadOnlyViolation):
			return 0, c.whyNotARead(i, fault.From(err).Message), nil
		case fault.Is(err, fault.ExecutionError):
			err = adding(err, c.caller.told("Correct the SQL; dbhub_search_objects shows the real names.", "Correct the SQL."))
		case fault.Is(err, fault.SourceUnreachable):
			err = adding(err, "Nothing was changed; try again.")
		}
		if err != nil {
			return 0, "", atStatement(err, i, c.script)
		}
	}
	return 0, "", nil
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
