package transport

import (
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
)

// newMeter reports a call's progress to the client that gave the token. The protocol wants each number to be greater
// than the last, whereas a load counts its rows anew at each stage. So the number adds the stages up.
func newMeter(token any, notify func(*mcp.ProgressNotificationParams)) *door.Meter {
	var total, last int64
	return &door.Meter{Interval: time.Second, Report: func(rows int64) {
		if rows < last {
			last = 0
		}
		if rows > last {
			total, last = total+rows-last, rows
			notify(&mcp.ProgressNotificationParams{
				ProgressToken: token, Progress: float64(total), Message: "rows so far: " + display.Number(rows),
			})
		}
	}}
}
