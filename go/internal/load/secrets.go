package load

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/mask"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/relation"
	"dsh-dbhub-live/internal/secret"
	"dsh-dbhub-live/internal/tabular"
)

// holdsStandIn sees every cell, so it first looks for the colon that a stand-in has after its first word.
func holdsStandIn(cell engine.Cell) bool {
	const word = len(secret.StandInStart) - len("[:")
	for text, at := cell.Data, word; at < len(text); at++ {
		next := bytes.IndexByte(text[at:], ':')
		if next < 0 {
			break
		}
		if at += next; bytes.EqualFold(text[at-word:at+1], []byte(secret.StandInStart[1:])) {
			return mask.HasStandIn(string(text))
		}
	}
	return false
}

func (l *Load) maskColumns() []mask.Column {
	columns := make([]mask.Column, len(l.mapping.Columns))
	for i, c := range l.mapping.Columns {
		columns[i] = mask.Column{
			Schema: l.Table.Schema, Table: l.Table.Name.Name, Name: c.Name, Type: c.Type, Comment: c.Comment,
		}
	}
	return columns
}

func (l *Load) hides(column relation.Column) bool {
	return slices.Contains(l.hidden, strings.ToLower(column.Name))
}

// masks returns what masks a row as a query of the table would.
func (l *Load) masks() *mask.Rows {
	rows := l.masker.Rows(l.maskColumns())
	for i, column := range l.mapping.Columns {
		if l.hides(column) {
			rows.Set(i, mask.Whole)
		}
	}
	return rows
}

// Secrets names the loaded columns that the input's own connection masks, and those of them that the table's does not.
func (l *Load) Secrets() (masked, exposed []string) {
	for i, header := range l.mapping.Headers {
		if _, isMasked := l.input.mask(header, engine.Cell{}); isMasked {
			if masked = append(masked, header); !l.hides(l.mapping.Columns[i]) {
				exposed = append(exposed, l.mapping.Columns[i].Name)
			}
		}
	}
	return masked, exposed
}

// maskQuotes masks what an error about the input quotes of it. In a row whose fields have slipped, a secret can be
// under any column, so no value is shown of a table that may hold one.
func (l *Load) maskQuotes(err error) error {
	_, isAboutACell := errors.AsType[*tabular.CellError](err)
	isSecret := isAboutACell && (len(l.hidden) > 0 || len(mask.Pairs(l.maskColumns())) > 0)
	return fault.Reword(err, func(text phrase.Phrase) phrase.Phrase { return l.maskText(text, isSecret) })
}

func (t *Target) maskText(text phrase.Phrase, isSecret bool) phrase.Phrase {
	const room = 100
	return text.Requoted(func(quote string) string {
		if isSecret {
			return t.masker.StandIn(quote)
		}
		return display.Shorten(t.masker.Text(quote), room)
	})
}

// notices returns those of a pass that has ended. They may quote a title.
func (l *Load) notices(pass rows) []engine.Notice {
	notices := slices.Clone(pass.Notices())
	for i, notice := range notices {
		if notice.Code != "server" {
			notices[i].Text = l.maskText(notice.Text, false)
		}
	}
	return notices
}
