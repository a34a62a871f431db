package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/statement"
)

// Estimates must not keep the user waiting, as they would behind a lock.
const (
	estimateLimit = 2 * time.Second
	maxEstimates  = 20
)

// question shows the user a write: its target, every statement, and the parameters.
// DSH folds line breaks, so each part also carries a mark of its own.
func (c *call) question(ctx context.Context) Question {
	ctx, cancel := context.WithTimeout(ctx, estimateLimit)
	defer cancel()

	var text strings.Builder
	fmt.Fprintf(&text, "Write to %s (%s, %s)?", c.source.Handle, display.Visible(c.source.Env), c.source.Target)
	// Warnings come first, where a long script cannot push them out of sight.
	for i, st := range c.script {
		if warning := st.Warning(); warning != "" {
			fmt.Fprintf(&text, "\nWARNING for [%d]: %s.", i+1, warning)
		}
	}
	if commitsPartWay(c.script) {
		text.WriteString("\nThis script commits part-way, so a failure may leave some of it done.")
	}
	// After a SET or DDL, a plan made now could be of another table.
	estimating := true
	for i, st := range c.script {
		fmt.Fprintf(&text, "\n[%d] %s", i+1, st)
		estimating = estimating && i < maxEstimates && (st.ChangesRows() || st.Write == "" || st.Control() == statement.Begin)
		if estimating && ctx.Err() == nil && st.Estimable() {
			if rows, known := c.session.Estimate(ctx, st); known {
				fmt.Fprintf(&text, " ⟶ about %s, by the planner's estimate.", display.Count(rows, "row"))
			}
		}
	}
	params := showParams(c.query.Params)
	return Question{Kind: Approval, Text: text.String() + params, Subject: fmt.Sprintf("%v %q %s", c.source.Connection, c.query.SQL, params)}
}

func showParams(params statement.Params) string {
	if len(params) == 0 {
		return ""
	}
	// Shorter first puts positions in numeric order.
	keys := slices.SortedFunc(maps.Keys(params), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	shown := make([]string, len(keys))
	for i, key := range keys {
		switch value := params[key].(type) {
		case string:
			shown[i] = fmt.Sprintf("%s = %q", key, value)
		default:
			literal, _ := json.Marshal(value)
			shown[i] = fmt.Sprintf("%s = %s", key, literal)
		}
	}
	return "\nParameters: " + strings.Join(shown, ", ")
}
