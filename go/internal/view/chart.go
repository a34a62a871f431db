package view

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/result"
)

// Beyond these, a chart cannot be read.
const (
	mostBars, mostPoints   = 100, 2000
	mostLabels, mostSeries = 2, 6
)

// Chart says how a table can be drawn. Its columns are given by their places.
type Chart struct {
	// Labels name each row, and Series hold the numbers.
	Labels []int `json:"labels"`
	Series []int `json:"series"`
	// HasBars means that the rows are few enough for a bar each.
	HasBars bool `json:"hasBars"`
	// Positions place each row on a line's axis, from 0 to 1. There are none unless the label is a time or a number.
	Positions []float64 `json:"positions,omitempty"`
}

// chartOf returns nil for a set whose shape suits no chart.
func chartOf(set result.Set) *Chart {
	if len(set.Rows) < 2 || len(set.Rows) > mostPoints {
		return nil
	}
	chart := &Chart{HasBars: len(set.Rows) <= mostBars}
	for place, column := range set.Columns {
		if !holdsNumbers(set, place) {
			chart.Labels = append(chart.Labels, place)
		} else if !isKey(column.Name) {
			chart.Series = append(chart.Series, place)
		}
	}
	if chart.Labels == nil {
		chart.Labels, chart.Series = []int{0}, slices.DeleteFunc(chart.Series, func(place int) bool { return place == 0 })
	}
	if len(chart.Series) == 0 || len(chart.Series) > mostSeries || len(chart.Labels) > mostLabels {
		return nil
	}
	if label := chart.Labels[0]; len(chart.Labels) == 1 && !isKey(set.Columns[label].Name) {
		chart.Positions = positions(set, label)
	}
	if !chart.HasBars && chart.Positions == nil {
		return nil
	}
	return chart
}

// holdsNumbers is false for a column with a masked value or a NaN, and for one that is all NULL.
func holdsNumbers(set result.Set, place int) (found bool) {
	for _, row := range set.Rows {
		if row[place].Kind == engine.Null {
			continue
		}
		if _, found = number(row[place]); !found {
			return false
		}
	}
	return found
}

func number(cell result.Cell) (float64, bool) {
	if cell.Kind != engine.Number {
		return 0, false
	}
	value, err := strconv.ParseFloat(*cell.Text(), 64)
	return value, err == nil && math.Abs(value) < math.MaxFloat32
}

// isKey goes by a column's name. A key is a number, but no amount.
func isKey(name string) bool {
	lower := strings.ToLower(name)
	return lower == "id" || strings.HasSuffix(lower, "_id") || strings.HasSuffix(name, "Id") ||
		strings.HasSuffix(name, "ID") && name != strings.ToUpper(name)
}

// positions returns nil unless each row has a time or a number of its own in the column.
func positions(set result.Set, place int) []float64 {
	values := make([]float64, len(set.Rows))
	for i, row := range set.Rows {
		var isKnown bool
		if values[i], isKnown = number(row[place]); !isKnown {
			if values[i], isKnown = seconds(row[place].Text()); !isKnown {
				return nil
			}
		}
	}
	sorted := slices.Compact(slices.Sorted(slices.Values(values)))
	if len(sorted) < len(values) {
		return nil
	}
	const steps = 1e5 // finer than any screen, and short as JSON
	for i, value := range values {
		values[i] = math.Round((value-sorted[0])/(sorted[len(sorted)-1]-sorted[0])*steps) / steps
	}
	return values
}

// seconds reads a time as the engines print one, or as a query cuts one down to its month or its year.
func seconds(text *string) (float64, bool) {
	if text == nil {
		return 0, false
	}
	for _, layout := range []string{
		time.DateOnly, time.DateTime, time.DateTime + "-07", time.DateTime + "-07:00", time.DateTime + " -07:00",
		time.DateTime + "Z", "2006-01-02 15:04", "2006-01-02 15", "2006-01", "2006", time.TimeOnly,
	} {
		if moment, err := time.Parse(layout, strings.Replace(*text, "T", " ", 1)); err == nil {
			return float64(moment.UnixMilli()) / 1000, true
		}
	}
	return 0, false
}
