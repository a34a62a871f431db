package mysql

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/statement"
)

// Lend implements engine.Lender. Only a prepared statement gets all the digits of a FLOAT.
func (c *conn) Lend(st *statement.Statement) {
	if !st.Session {
		c.lent = st.SQL
	}
}

func (c *conn) lends(r request) bool { return c.lent != "" && r.sql == c.lent }

func (c *conn) prepares(r request) bool { return len(r.args) > 0 || c.lends(r) }

// Recoder implements engine.Lender.
func (c *conn) Recoder(ctx context.Context, column engine.Column, wantsZone bool) (engine.Recode, error) {
	if column.Type != "timestamp" || !wantsZone {
		return nil, nil
	}
	defer c.abandonOnCancel(ctx).Finish()
	periods, err := c.zonePeriods()
	return periods.withOffset, err
}

// period is a time during which the session's zone keeps one offset. It lasts until the next one starts.
type period struct{ start, offset int64 }

type periods []period

// zonePeriods asks the server, whose zone may have no name. It samples the range of a TIMESTAMP, and then closes in on
// each change of the clocks. Reading in UTC instead would change what the query's own conditions mean.
func (c *conn) zonePeriods() (periods, error) {
	const day = 24 * 60 * 60
	const spacing = 16 * day
	var samples []int64
	for at := int64(day); at < math.MaxInt32; at += spacing {
		samples = append(samples, at)
	}
	offsets, err := c.offsetsAt(samples)
	if err != nil {
		return nil, err
	}
	found := periods{{math.MinInt64, offsets[0]}}
	for i := 1; i < len(samples); i++ {
		if offsets[i] != offsets[i-1] {
			found = append(found, period{samples[i], offsets[i]})
		}
	}
	changes := found[1:]
	for step := int64(1) << bits.Len(spacing); step > 0 && len(changes) > 0; step /= 2 {
		earlier := make([]int64, len(changes))
		for i, change := range changes {
			earlier[i] = max(change.start-step, samples[(change.start-day-1)/spacing])
		}
		if offsets, err = c.offsetsAt(earlier); err != nil {
			return nil, err
		}
		for i := range changes {
			if offsets[i] == changes[i].offset {
				changes[i].start = earlier[i]
			}
		}
	}
	return found, nil
}

func (c *conn) offsetsAt(instants []int64) ([]int64, error) {
	calls := make([]string, len(instants))
	for i, at := range instants {
		calls[i] = "FROM_UNIXTIME(" + strconv.FormatInt(at, 10) + ")"
	}
	rows, err := c.rows("SELECT CONCAT_WS(','," + strings.Join(calls, ",") + ") AS times" + allRows)
	if err != nil {
		return nil, err
	}
	var offsets []int64
	for i, text := range strings.SplitN(rows[0][0], ",", len(instants)) {
		if local, err := time.Parse(time.DateTime, text); err == nil {
			offsets = append(offsets, local.Unix()-instants[i])
		}
	}
	if len(offsets) != len(instants) {
		return nil, engine.Lost(errMalformed)
	}
	return offsets, nil
}

// withOffset leaves the zero date as it is.
func (all periods) withOffset(value engine.Cell) (engine.Cell, error) {
	local, err := time.Parse(time.DateTime, string(value.Data))
	if err != nil {
		return value, nil
	}
	var offsets []int64
	for i, p := range all {
		if at := local.Unix() - p.offset; at >= p.start && (i == len(all)-1 || at < all[i+1].start) {
			offsets = append(offsets, p.offset)
		}
	}
	if len(offsets) != 1 {
		return value, fault.New(fault.InvalidInput, "the source's time zone has this time twice. "+
			"To tell which it is, put SET time_zone = '+00:00'; before the query.")
	}
	value.Data = local.In(time.FixedZone("", int(offsets[0]))).AppendFormat(slices.Clip(value.Data), "-07:00")
	return value, nil
}
