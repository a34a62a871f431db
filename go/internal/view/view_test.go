package view

import (
	"encoding/json"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/result"
)

func row(values ...string) (cells []result.Cell) {
	for _, value := range values {
		cells = append(cells, result.Cell{JSON: []byte(value)})
	}
	return cells
}

func TestAResultKeepsItsCellsExactAndSaysEveryCut(t *testing.T) {
	t.Parallel()
	columns := []engine.Column{
		{Name: "price", Type: "numeric", Origin: engine.Origin{Schema: "public", Table: "items", Column: "cost"}},
		{Name: "=name"},
	}
	cut := row(`-0.0000001`, `"lo…"`)
	cut[1].IsCut = true
	shown, err := json.MarshalIndent(OfResult(result.Result{
		Kind: result.Write,
		Sets: []result.Set{
			{Columns: columns, Affected: -1, Cut: result.AtRowLimit, Rows: [][]result.Cell{
				row(`"9007199254740993"`, `null`), row(`"@SUM(A1)"`, `"NULL"`), cut,
			}},
			{Affected: 0, InsertID: "9007199254740993", Notices: []engine.Notice{engine.ServerNotice("heard")}},
			{Columns: columns[:1], Affected: -1},
			{Columns: columns, Affected: -1, Cut: result.NoRoomForColumns},
		},
		Files:          []result.File{{Path: "rows.csv", Rows: 3}},
		DroppedNotices: 1, DroppedSets: 2, SkippedStatements: 3,
	}), "", " ")
	assert.NilError(t, err)
	golden.Assert(t, string(shown)+"\n", "result.golden")
}

func TestTheOutcomeOfAWriteIsGivenInWords(t *testing.T) {
	t.Parallel()
	outcome := result.Outcome{result.Committed, result.Committed, result.RolledBack, result.Committed}
	shown := OfResult(result.Result{Outcome: outcome})
	assert.Equal(t, shown.Outcome.En, "statements 1-2, 4 committed; statement 3 rolled back")
}
