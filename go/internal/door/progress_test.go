package door

import (
	"testing"
	"testing/synctest"
	"time"

	"gotest.tools/v3/assert"
)

func TestAMeterReportsTheLatestCountAtEachIntervalUntilItIsStopped(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var reported []int64
		m := &Meter{Interval: time.Second, Report: func(rows int64) { reported = append(reported, rows) }}
		for rows := range int64(4) {
			m.Count(rows)
			time.Sleep(600 * time.Millisecond)
		}
		m.Stop()
		time.Sleep(time.Minute)
		m.Count(9)
		time.Sleep(2500 * time.Millisecond)
		m.Stop()
		assert.DeepEqual(t, reported, []int64{1, 3, 9, 9})
	})
}
