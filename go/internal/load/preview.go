package load

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/capture"
	"dsh-dbhub-live/internal/change"
	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/mask"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/preview"
	"dsh-dbhub-live/internal/relation"
)

// Preview reads and checks every row, so that nobody is asked about a load that a bad value would fail.
func (l *Load) Preview(ctx context.Context, conn engine.Conn) (preview.Preview, error) {
	effect, masks := &preview.Effect{Kind: change.Insert, Table: l.Table.Name.Name}, l.masks()
	l.size = capture.Input{}
	pass, err := l.each(ctx, func(cells []engine.Cell) error {
		if l.size.Add(cells); len(effect.Sample) < preview.SampleRows {
			effect.Sample = append(effect.Sample, l.sample(masks, cells))
		}
		l.report(l.size.Rows)
		return nil
	})
	if err != nil {
		return preview.Preview{}, err
	}
	if effect.Rows = preview.Exactly(l.size.Rows); !l.input.isWhole() {
		effect.Rows.Is = preview.AtLeast
	}
	if l.Table.Rows > 0 {
		effect.TableRows = preview.Count{N: l.Table.Rows, Is: preview.Estimated}
	}
	for _, trigger := range l.Table.Fires(relation.Insert) {
		effect.Triggers = append(effect.Triggers, trigger.Name)
	}
	dangers, continued := l.dangers()
	effect.Remarks = slices.Concat(dangers, []phrase.Phrase{l.input.origin()})

	verdict := capture.JudgeLoad(ctx, relation.NewCatalog(conn), l.Statement, &l.size)
	shown := preview.OfLoad(effect, verdict, l.Fingerprint())
	shown.Remarks, shown.Continued = l.sayMapping(), continued
	for _, notice := range l.notices(pass) {
		shown.Remarks = append(shown.Remarks, phrase.New("Note: %s", notice.Text))
	}
	return shown, nil
}

// Fingerprint stands for what Preview has shown.
func (l *Load) Fingerprint() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(l.input.fingerprint()+shape(l.Table))))
}

// sample masks a row for both connections, and puts its key first.
func (l *Load) sample(masks *mask.Rows, cells []engine.Cell) preview.Row {
	var key, rest preview.Row
	for i, value := range masks.Mask(cells) {
		if standIn, isMasked := l.input.mask(l.mapping.Headers[i], cells[i]); isMasked {
			value = standIn
		}
		value.Data = bytes.Clone(value.Data)
		field := preview.Field{Column: l.mapping.Columns[i].Name, After: &preview.Value{Cell: value}}
		if slices.Contains(l.Table.Key, field.Column) {
			key = append(key, field)
		} else {
			rest = append(rest, field)
		}
	}
	return append(key, rest...)
}

// dangers names every masked column. Those that the first question has no room for are continued in further ones.
func (l *Load) dangers() (sentences, continued []phrase.Phrase) {
	const pageRoom = 3000
	name := func(columns []string, say func(names phrase.Phrase) phrase.Phrase) {
		if len(columns) > 0 {
			sentences = append(sentences, say(list(columns)))
		}
		for _, rest := fitNames(columns, listRoom); len(rest) > 0; {
			var page phrase.Phrase
			page, rest = fitNames(rest, pageRoom)
			continued = append(continued, say(page))
		}
	}
	masked, exposed := l.Secrets()
	name(masked, func(names phrase.Phrase) phrase.Phrase {
		return phrase.New("It copies the true values of these masked columns: %s.", names)
	})
	name(exposed, func(names phrase.Phrase) phrase.Phrase {
		return phrase.New("Here %s will not be masked by name, so the model may read the values.", names)
	})
	if l.Table.Kind == relation.NonTransactional {
		sentences = append(sentences,
			phrase.New("The table has no transactions: if the server rejects a row, those before it stay."))
	}
	return sentences, continued
}

// sayMapping gives the columns whose names differ first, since a long list is cut.
func (l *Load) sayMapping() []phrase.Phrase {
	var renamed, same []string
	for i, column := range l.mapping.Columns {
		if header := l.mapping.Headers[i]; header == column.Name {
			same = append(same, header)
		} else {
			renamed = append(renamed, header+" → "+column.Name)
		}
	}
	lines := []phrase.Phrase{phrase.New("Columns: %s.", list(append(renamed, same...)))}
	if len(l.mapping.Omitted) > 0 {
		lines = append(lines, phrase.New("Left to the server: %s.", list(l.mapping.Omitted)))
	}
	return lines
}

// listRoom is the part of a question that one list may take.
const listRoom = 600

// list shows as many names as fit, and counts the rest.
func list(names []string) phrase.Phrase {
	shown, rest := fitNames(names, listRoom)
	if len(rest) > 0 {
		return phrase.New("%s, and %s more", shown, display.Number(int64(len(rest))))
	}
	return shown
}

func fitNames(names []string, room int) (shown phrase.Phrase, rest []string) {
	fitting := 0
	for length := 0; fitting < len(names) && length < room; fitting++ {
		length += len(names[fitting]) + len(", ")
	}
	return phrase.Plain(display.Visible(strings.Join(names[:fitting], ", "))), names[fitting:]
}
