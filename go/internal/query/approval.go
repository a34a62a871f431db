package query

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
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/policy"
	"dsh-dbhub-live/internal/session"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/txn"
)

// Estimates must not keep the user waiting, as they would behind a lock.
const (
	estimateLimit = 2 * time.Second
	maxEstimates  = 20
)

// askApproval shows the user a write. They may take long, so it first ends the session, and with it any lock.
func askApproval(ctx context.Context, j job, s *session.Session, script []*statement.Statement) error {
	// DSH folds line breaks, so each line also carries a mark of its own.
	lines := []phrase.Phrase{
		phrase.New("Write to %s (%s, %s)?", j.source.Handle, display.Visible(j.source.Env), j.source.Target),
	}
	// Warnings come first, where a long script cannot push them out of sight.
	lines = slices.Concat(lines, warnings(script), statements(ctx, s.Conn, script))
	params := showParams(j.Params)
	if params != "" {
		lines = append(lines, phrase.New("Parameters: %s", params))
	}
	what := phrase.New("a write to %s", j.source.Handle)
	if j.caller.Mode == policy.ModeUnknown {
		lines = append(lines, phrase.New("DSH's permission mode cannot be read, so every write is asked about."))
		what = phrase.New("%s (DSH's permission mode cannot be read)", what)
	}
	s.HangUp()
	_, err := j.caller.Ask(ctx, door.Question{
		Kind: door.Approval, Topic: "write", Text: phrase.Join("\n", lines...),
		Subject: fmt.Sprintf("%v %q %s", j.source.Connection, j.SQL, params),
	}, what)
	return err
}

func warnings(script []*statement.Statement) (lines []phrase.Phrase) {
	for i, st := range script {
		if warning := st.Warning(); !warning.IsZero() {
			lines = append(lines, phrase.New("WARNING for [%d]: %s.", i+1, warning))
		}
	}
	if txn.CommitsPartWay(script) {
		lines = append(lines, phrase.New("This script commits part-way, so a failure may leave some of it done."))
	}
	return lines
}

// statements shows each, with the planner's estimate where one can be had.
func statements(ctx context.Context, conn engine.Conn, script []*statement.Statement) (lines []phrase.Phrase) {
	ctx, cancel := context.WithTimeout(ctx, estimateLimit)
	defer cancel()
	// After a SET or DDL, a plan made now could be of another table.
	estimating := true
	for i, st := range script {
		line := phrase.New("[%d] %s", i+1, st.String())
		keepsNames := st.ChangesRows() || st.IsRead() && !st.Session || st.Control() == statement.Begin
		if estimating = estimating && i < maxEstimates && keepsNames; estimating && ctx.Err() == nil && st.Estimable() {
			if rows, known := conn.Estimate(ctx, st); known {
				line = phrase.New("%s ⟶ about %s, by the planner's estimate.", line, phrase.Count(rows, "row"))
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func showParams(params statement.Params) string {
	// Shorter first puts positions in numeric order.
	keys := slices.SortedFunc(maps.Keys(params), func(a, b string) int {
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	})
	shown := make([]string, len(keys))
	for i, key := range keys {
		switch value := params[key].(type) {
		case string:
			shown[i] = fmt.Sprintf("%s = %q", key, value)
		default:
			literal, _ := json.Marshal(value)
			shown[i] = fmt.Sprintf("%s = %s", key, display.Visible(string(literal)))
		}
	}
	return strings.Join(shown, ", ")
}
