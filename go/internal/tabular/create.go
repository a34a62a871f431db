package tabular

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
)

// sampledRows bounds the wait for an error that is only a proposal.
const sampledRows = 100_000

// CreateTable proposes a table that takes the file's rows. The name is as SQL spells it.
func (f *File) CreateTable(ctx context.Context, name string, d engine.Descriptor) (sql string, err error) {
	if d.Types.Spell == nil {
		return "", fault.New(fault.InvalidInput, "proposing a table is not supported on %s.", d.Title)
	}
	source, err := f.openRecords(&pass{ctx: ctx, digest: sha256.New(), isColumn: func(string) bool { return true }})
	if err != nil {
		return "", err
	}
	guesses := make([]guess, len(source.header))
	for place := range guesses {
		guesses[place] = newGuess(source.dateOrder(place))
	}
	for range sampledRows {
		row, err := source.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		for place, f := range row.fields[:min(len(row.fields), len(guesses))] {
			guesses[place].see(f)
		}
	}
	var columns []string
	for place, header := range source.header {
		if header = strings.TrimSpace(header); header != "" {
			q := d.Quoting
			quoted := q.Open + strings.ReplaceAll(header, q.Close, q.Close+q.Close) + q.Close
			columns = append(columns, quoted+" "+d.Types.Spell(guesses[place].best()))
		}
	}
	return fmt.Sprintf("CREATE TABLE %s (%s)", name, strings.Join(columns, ", ")), nil
}

// guess narrows down a column's type by trying each value on each type that is left.
type guess struct {
	candidates []converter
	hasValues  bool
	// The most digits seen before a point, and after one.
	whole, scale int
}

func newGuess(order dateOrder) guess {
	const microseconds = 6
	var g guess
	for _, t := range []engine.Type{
		engine.Integer(64, false),
		{Class: engine.DecimalClass, Digits: 38, Scale: 12},
		{Class: engine.FloatClass, Length: 64, Scale: engine.AnyScale},
		{Class: engine.BooleanClass},
		{Class: engine.DateClass},
		{Class: engine.TimestampClass, Scale: microseconds},
		{Class: engine.TimestampClass, Scale: microseconds, HasZone: true},
		{Class: engine.TimeClass, Scale: microseconds},
		{Class: engine.JSONClass},
	} {
		g.candidates = append(g.candidates, converter{Type: t, order: order, scratch: &scratch{}})
	}
	return g
}

func (g *guess) see(f field) {
	if f.isNothing() {
		return
	}
	g.hasValues = true
	text := trim(f.data)
	d, isNumber := readDigits(text)
	// A postcode or a phone number would lose its start, and a long one is an ID.
	isLabel := isNumber && (text[0] == '+' || len(d.whole) > 1 && d.whole[0] == '0' || len(d.whole) > 19)
	if isNumber {
		d = d.plain()
		g.whole, g.scale = max(g.whole, len(d.whole)), max(g.scale, len(d.fraction))
	}
	_, isTruth := truth(text)
	if dot := bytes.IndexByte(text, '.'); dot >= 0 && bytes.IndexByte(text, ':') >= 0 {
		fraction, _ := cutDigits(text[dot+1:])
		g.scale = max(g.scale, len(fraction))
	}
	hasOffset := len(text) > len(time.DateOnly) && bytes.ContainsAny(text[len(time.DateOnly):], "Z+")
	g.candidates = slices.DeleteFunc(g.candidates, func(c converter) bool {
		c.scratch.bytes = c.scratch.bytes[:0]
		_, cause := c.convert(f)
		switch c.Class {
		case engine.IntegerClass:
			return cause != nil || isLabel || isTruth && !isNumber || len(d.fraction) > 0
		case engine.JSONClass:
			return !json.Valid(text) || text[0] != '{' && text[0] != '['
		case engine.TimestampClass:
			return cause != nil || hasOffset && !c.HasZone
		}
		return cause != nil || isLabel
	})
}

func (g *guess) best() engine.Type {
	if !g.hasValues || len(g.candidates) == 0 {
		return engine.Type{Class: engine.TextClass}
	}
	// A decimal leaves room for larger values than those that were seen.
	const spareDigits, usualDigits = 4, 18
	t := g.candidates[0].Type
	t.Scale = min(t.Scale, g.scale)
	t.Digits = min(t.Digits, max(g.whole+t.Scale+spareDigits, usualDigits))
	return t
}
