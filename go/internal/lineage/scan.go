package lineage

import (
	"bytes"
	"context"
	"slices"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/mask"
)

// A table's texts are read up to the first of these limits, and for at most a quarter of the time that is left.
const (
	mostScannedRows  = 1_000_000
	mostScannedBytes = 64 << 20
	longestScan      = 3 * time.Second
)

// findings are what is known of the texts that a value was made from.
type findings struct {
	mask.Pieces
	// isPartial means that not all of them were seen. If that is because one was too long, start is what was.
	isPartial bool
	start     []byte
}

// hide reports whether a value that was cut or encoded from those texts is masked.
func (f *findings) hide(value []byte, isEncoded bool) bool {
	switch {
	case !f.Any() && !f.isPartial:
		return false
	case isEncoded, f.AreIn(value):
		return true
	case !f.isPartial, f.start != nil && bytes.Contains(mask.Letters(f.start), mask.Letters(value)):
		return false
	}
	return f.Any() || hasOddWord(value)
}

// hasOddWord reports whether a text has a word that is too long for a language or a number, or that mixes the two.
func hasOddWord(text []byte) bool {
	const shortestMixed, longestNumber, longestWord = 6, 12, 20
	letters, digits := 0, 0
	for _, c := range text {
		switch {
		case c >= '0' && c <= '9':
			digits++
		case c|0x20 >= 'a' && c|0x20 <= 'z':
			letters++
		default:
			letters, digits = 0, 0
		}
		if letters > 0 && digits > 0 && letters+digits >= shortestMixed || digits > longestNumber || letters > longestWord {
			return true
		}
	}
	return false
}

// wantTexts puts the texts that a result is cut from on the list, and counts those with secrets as touched.
func (a *analysis) wantTexts(columns relation) {
	for _, c := range columns {
		for _, name := range c.cut {
			t := a.catalog.texts[name]
			switch found := a.catalog.scanned[t]; {
			case len(c.secrets) > 0, c.echo != engine.NoEcho:
			case found != nil && found.Any():
				a.touch(labels{t.label()})
			case found == nil && !slices.Contains(a.catalog.toScan, t):
				a.catalog.toScan = append(a.catalog.toScan, t)
			}
		}
	}
}

// scan reads the texts on the list, those of one table together.
func (c *catalog) scan(ctx context.Context, masker *mask.Masker) error {
	limit := longestScan
	if deadline, isBounded := ctx.Deadline(); isBounded {
		limit = min(limit, time.Until(deadline)/4)
	}
	for end := time.Now().Add(limit); len(c.toScan) > 0; {
		table, sink := c.toScan[0].table, scanner{masker: masker, end: end}
		sample := engine.Sample{Table: table, Filter: c.filters[table], Rows: mostScannedRows + 1}
		c.toScan = slices.DeleteFunc(c.toScan, func(t text) bool {
			if t.table == table {
				c.scanned[t] = &findings{}
				sample.Columns, sink.found = append(sample.Columns, t.column), append(sink.found, c.scanned[t])
			}
			return t.table == table
		})
		err := sink.read(ctx, c.definer, sample)
		if sample.Filter != "" && fault.Is(err, fault.ExecutionError) { // it may name more than the table
			sample.Filter = ""
			err = sink.read(ctx, c.definer, sample)
		}
		// The account may be allowed to read them only through a view.
		if err != nil && !fault.Is(err, fault.ExecutionError) && !fault.Is(err, fault.ReadOnlyViolation) {
			return err
		}
		// Row security may show a table's rows only through a view, or after the script's own SET.
		isVeiled := sink.rows == 0 && sample.Filter == "" && !c.want.Triggers
		for _, found := range sink.found {
			found.isPartial = sink.More || err != nil || isVeiled
		}
	}
	return ctx.Err()
}

// scanner is the sink for a table's texts.
type scanner struct {
	engine.Table
	masker     *mask.Masker
	found      []*findings
	end        time.Time
	stop       *time.Timer
	rows, size int
}

// read also stops a server that sends no rows, a little after the time that Row would stop it.
func (s *scanner) read(ctx context.Context, definer engine.Definer, sample engine.Sample) error {
	// A deadline would become the session's time limit.
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	s.stop = time.AfterFunc(max(time.Until(s.end), 0)+longestScan/6, cancel)
	defer s.stop.Stop()
	err := definer.Sample(limited, sample, s)
	if limited.Err() != nil && !fault.Is(err, fault.SourceUnreachable) {
		s.More = true
		return nil
	}
	return err
}

func (s *scanner) Row(cells []engine.Cell) bool {
	const rowsBetweenClocks = 64
	isLate := s.rows%rowsBetweenClocks == rowsBetweenClocks-1 && time.Now().After(s.end)
	if s.More = s.rows == mostScannedRows || s.size > mostScannedBytes || isLate; s.More {
		s.stop.Stop()
		return false
	}
	for i, cell := range cells {
		s.masker.Learn(&s.found[i].Pieces, cell)
		s.size += len(cell.Data)
	}
	s.rows++
	return true
}

// hidesCut judges a value of a column that was cut or encoded, and notes why it is masked.
func (s *Sink) hidesCut(place int, value []byte) bool {
	c, catalog := s.columns[place], s.script.analysis.catalog
	for _, name := range c.cut {
		t := catalog.texts[name]
		found := catalog.scanned[t]
		if s.witnessed != nil {
			found = s.witnessed[place]
		}
		if found == nil || found.hide(value, c.isEncoded) {
			hasSecrets := found != nil && found.Any()
			s.script.wasCut, s.script.wasUnseen = s.script.wasCut || hasSecrets, s.script.wasUnseen || !hasSecrets
			return true
		}
	}
	return false
}
