package transport

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
)

// newMeter sends a call's progress to the client that gave the token.
func newMeter(ctx context.Context, session *mcp.ServerSession, token any) *door.Meter {
	// The protocol wants each count to be greater than the last, and a load counts its rows anew to write them.
	var last, earlier int64
	return &door.Meter{Interval: time.Second, Report: func(rows int64) {
		if rows == last {
			return
		} else if rows < last {
			earlier += last
		}
		last = rows
		_ = session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: token, Progress: float64(earlier + rows), Message: "rows so far: " + display.Number(rows),
		})
	}}
}
