package view

import (
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/result"
)

// setOf reads lines of JSON values, under a line of names. Each has a comma between its cells.
func setOf(lines ...string) result.Set {
	set := result.Set{Columns: engine.Named(strings.Split(lines[0], ",")...)}
	for _, line := range lines[1:] {
		cells := row(strings.Split(line, ",")...)
		for i, cell := range cells {
			if cell.JSON[0] == '"' {
				cells[i].Kind = engine.Text
			} else if cell.Text() != nil {
				cells[i].Kind = engine.Number
			}
		}
		set.Rows = append(set.Rows, cells)
	}
	return set
}

func TestAChartIsOfferedWhereTheShapeSuitsIt(t *testing.T) {
	t.Parallel()
	bars := func(labels []int, series ...int) *Chart { return &Chart{labels, series, true, nil} }
	line := func(positions ...float64) *Chart { return &Chart{[]int{0}, []int{1}, true, positions} }
	for name, c := range map[string]struct {
		set    result.Set
		wanted *Chart
	}{
		"names and amounts":  {setOf("genre,n,sum", `"a",1,2.5`, `"b",null,-3`), bars([]int{0}, 1, 2)},
		"keys are no series": {setOf("ArtistId,name,PAID,user_id", `1,"a",5,7`, `2,"b",6,8`), bars([]int{1}, 2)},
		"a key as the label": {setOf("id,qty", "1,5", "2,6"), bars([]int{0}, 1)},
		"numbers":            {setOf("year,n", "2020,1", "2024,2", "2021,3"), line(0, 1, .25)},
		"days with a gap":    {setOf("day,n", `"2026-01-01",1`, `"2026-01-02",2`, `"2026-01-05",3`), line(0, .25, 1)},
		"times in two zones": {setOf("at,n", `"2026-01-01 01:00:00.5+08",1`, `"2026-01-01T00:00:00Z",2`), line(0, 1)},
		"a month twice":      {setOf("month,n", `"2026-01",1`, `"2026-01",2`), bars([]int{0}, 1)},
		"one row":            {setOf("a,n", `"a",1`), nil},
		"one column":         {setOf("n", "1", "2"), nil},
		"digits as text":     {setOf("a,phone", `"a","138"`, `"b","139"`), nil},
		"a masked amount":    {setOf("a,n", `"a",1`, `"b","<masked>"`), nil},
		"NaN":                {setOf("a,n", `"a",1`, `"b",NaN`), nil},
		"mostly text":        {setOf("a,b,c,n", `"a","b","c",1`, `"d","e","f",2`), nil},
	} {
		t.Run(name, func(t *testing.T) { assert.DeepEqual(t, chartOf(c.set), c.wanted) })
	}
}

func TestManyRowsMakeALineButNoBars(t *testing.T) {
	t.Parallel()
	numbered, named := []string{"x,n"}, []string{"x,n"}
	for i := range mostBars + 1 {
		numbered, named = append(numbered, strconv.Itoa(i)+",1"), append(named, `"a",1`)
	}
	chart := chartOf(setOf(numbered...))
	assert.Assert(t, !chart.HasBars && len(chart.Positions) == mostBars+1)
	assert.Assert(t, chartOf(setOf(named...)) == nil)
}
