package query

import (
	"reflect"
	"slices"

	"dsh-dbhub-live/internal/change"
	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/preview"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/result"
)

const mostValueBytes = 4000

// reviewOf takes a preview's rows out of its lines, for a door that draws them as tables.
func reviewOf(shown preview.Preview, frame preview.Frame) (review result.Review) {
	steps := shown.Steps
	shown.Steps = nil
	var samples []*preview.Effect
	for _, step := range steps {
		bare := *step
		bare.Effects = nil
		for _, effect := range step.Effects {
			samples = withSample(samples, effect)
			counted := *effect
			counted.Sample = nil
			bare.Effects = append(bare.Effects, &counted)
		}
		shown.Steps = append(shown.Steps, &bare)
	}
	for _, sample := range samples {
		review.Tables = append(review.Tables, changedRows(sample))
	}
	review.Lines = slices.DeleteFunc(shown.Lines(frame), phrase.Phrase.IsZero)
	return review
}

// withSample gathers the first rows of each kind of change to each table, since a script may have thousands of steps.
func withSample(samples []*preview.Effect, effect *preview.Effect) []*preview.Effect {
	const mostTables, mostRows = 20, 20
	isAlike := func(other *preview.Effect) bool { return other.Table == effect.Table && other.Kind == effect.Kind }
	if i := slices.IndexFunc(samples, isAlike); i >= 0 {
		rows := slices.Concat(samples[i].Sample, effect.Sample)
		samples[i].Sample = rows[:min(len(rows), mostRows)]
	} else if len(effect.Sample) > 0 && len(samples) < mostTables {
		samples = append(samples, &preview.Effect{Kind: effect.Kind, Table: effect.Table, Sample: effect.Sample})
	}
	return samples
}

// changedRows lays an effect's sample out as a table. Its rows need not all have the same columns.
func changedRows(effect *preview.Effect) result.ChangedRows {
	table := result.ChangedRows{Table: effect.Table, Columns: []string{}, Rows: []result.ChangedRow{}}
	for _, field := range slices.Concat(effect.Sample...) {
		if !slices.Contains(table.Columns, field.Column) {
			table.Columns = append(table.Columns, field.Column)
		}
	}
	for _, sampled := range effect.Sample {
		row := result.ChangedRow{Event: eventOf(effect.Kind, sampled)}
		row.Fields = make([]result.ChangedField, len(table.Columns))
		for _, field := range sampled {
			row.Fields[slices.Index(table.Columns, field.Column)] = changedField(field)
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// eventOf goes by the row itself where the statement may do several things, as an upsert does.
func eventOf(kind change.Kind, row preview.Row) result.Event {
	switch {
	case !slices.ContainsFunc(row, func(field preview.Field) bool { return field.Before != nil }):
		return result.Inserted
	case kind == change.Delete:
		return result.Deleted
	}
	return result.Updated
}

// changedField shows a value once if the write sets it to what it is.
func changedField(field preview.Field) result.ChangedField {
	before, after := changedValue(field.Before), changedValue(field.After)
	if before != nil && !before.IsCut && reflect.DeepEqual(before, after) {
		after = nil
	}
	return result.ChangedField{Before: before, After: after}
}

func changedValue(value *preview.Value) *result.Value {
	switch {
	case value == nil:
		return nil
	case value.Expression != "":
		return &result.Value{Text: &value.Expression, IsExpression: true}
	case value.Kind == engine.Null:
		return &result.Value{}
	}
	text := string(value.Data)
	if render.IsBinary(value.Cell) {
		text = string(render.AppendHex(nil, value.Data))
	}
	return &result.Value{Text: new(display.Shorten(text, mostValueBytes)), IsCut: len(text) > mostValueBytes}
}
