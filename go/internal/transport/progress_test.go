package transport

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"gotest.tools/v3/assert"
)

func TestProgressOnlyGrowsAndGoesOnThroughEveryStage(t *testing.T) {
	t.Parallel()
	var sent []float64
	meter := newMeter("p", func(p *mcp.ProgressNotificationParams) { sent = append(sent, p.Progress) })
	for _, rows := range []int64{0, 5, 5, 9, 0, 2, 9, 1} {
		meter.Report(rows)
	}
	assert.DeepEqual(t, sent, []float64{5, 9, 11, 18, 19})
}
