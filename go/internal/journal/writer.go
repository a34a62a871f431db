package journal

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"time"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

// chunkBytes is how much of the rows waits in memory.
const chunkBytes = 64 << 10

// Writer writes one call's record. It touches no file until it has something to save.
type Writer struct {
	journal   Journal
	handle    string
	header    header
	tables    []Table
	standsFor map[uint64]uint64
	orphans   []uint64

	scratch *Writer

	file *sealedFile
	// err is the first failure to write, after which the record cannot be trusted with more.
	err error
	// now is how far the record has got, and committed how far it had at the last commit that was seen to succeed.
	now, committed Mark
}

// Mark is a point in a record that it can go back to.
type Mark struct {
	// end is where the file ends, and prepared where its last summary does. Waiting holds the entries after end.
	end, prepared int64
	waiting       []byte

	// startsStep means that the next entry is the first of a step.
	startsStep bool

	bytes   int
	counts  []count
	omitted []phrase.Phrase
}

// count is a table's rows in the earlier steps, and those on each side of this one.
type count struct{ earlier, before, after int }

func (c count) rows() int { return c.earlier + max(c.before, c.after) }

// Begin starts the record of a call on a connection. The caller must close it.
func (j Journal) Begin(connection source.Connection, note Note) *Writer {
	return &Writer{journal: j, handle: connection.Handle, header: header{
		Note: note, Time: time.Now().UTC().Truncate(time.Millisecond), Database: databaseOf(connection.Target),
	}}
}

// Scratch returns an empty record for rows that may not be needed. It lasts until the next one, or until Close.
func (w *Writer) Scratch() *Writer {
	if w.scratch != nil {
		w.scratch.Close()
	}
	w.scratch = &Writer{journal: w.journal, handle: w.handle, header: w.header}
	return w.scratch
}

// Table returns the number under which a table's rows are kept.
func (w *Writer) Table(table Table) int {
	if known := slices.IndexFunc(w.tables, table.Equal); known >= 0 {
		return known
	}
	w.tables = append(w.tables, table)
	return len(w.tables) - 1
}

// Step starts a statement's rows. Within a step, a row may appear only once on each side.
func (w *Writer) Step() {
	for i, c := range w.now.counts {
		w.now.counts[i] = count{earlier: c.rows()}
	}
	w.now.startsStep = true
}

// Before keeps a row as it was. Unless After gives one with the same key in this step, it was deleted.
func (w *Writer) Before(table int, row []engine.Cell) error {
	w.count(table).before++
	return w.add(beforeEntry, table, row)
}

// After keeps a row as the statement left it. Unless Before gives one with the same key in this step, it was inserted.
func (w *Writer) After(table int, row []engine.Cell) error {
	w.count(table).after++
	return w.add(afterEntry, table, row)
}

// Changed keeps both sides of a row, whose key may have changed. A side that is nil did not exist.
func (w *Writer) Changed(table int, before, after []engine.Cell) error {
	w.count(table).earlier++
	switch {
	case before == nil:
		return w.add(afterEntry, table, after)
	case after == nil:
		return w.add(beforeEntry, table, before)
	}
	return w.add(changedEntry, table, before, after)
}

// Rekeyed says that the row that Before gives with one key is the one that After gives with another.
func (w *Writer) Rekeyed(table int, oldKey, newKey []engine.Cell) error {
	return w.add(rekeyedEntry, table, oldKey, newKey)
}

// Omit notes that the transaction did something that the record does not hold.
func (w *Writer) Omit(why phrase.Phrase) {
	isSame := func(known phrase.Phrase) bool { return reflect.DeepEqual(known, why) }
	const recent = 16 // a note names its statement, so only the last few can be the same
	if !slices.ContainsFunc(w.now.omitted[max(len(w.now.omitted)-recent, 0):], isSame) {
		w.now.omitted = append(w.now.omitted, why)
	}
}

func (w *Writer) count(table int) *count {
	for len(w.now.counts) <= table {
		w.now.counts = append(w.now.counts, count{})
	}
	return &w.now.counts[table]
}

func (w *Writer) add(entry byte, table int, sides ...[]engine.Cell) error {
	now, start := &w.now, len(w.now.waiting)
	if now.startsStep {
		now.waiting, now.startsStep = append(now.waiting, stepEntry), false
	}
	now.waiting = binary.AppendUvarint(append(now.waiting, entry), uint64(table))
	for _, side := range sides {
		for _, value := range side {
			now.waiting = appendValue(now.waiting, value)
		}
	}
	now.bytes += len(now.waiting) - start
	switch {
	case w.isTooLarge():
		now.waiting = now.waiting[:start]
		return ErrTooLarge
	case len(now.waiting) >= chunkBytes:
		w.flush(context.Background())
	}
	return failed(w.err)
}

// Rows counts the rows so far.
func (w *Writer) Rows() (rows int) {
	for _, c := range w.now.counts {
		rows += c.rows()
	}
	return rows
}

func (w *Writer) isTooLarge() bool { return w.Rows() > MaxRows || w.now.bytes > MaxBytes }

// Mark returns the point that the record has reached. It holds until the transaction ends.
func (w *Writer) Mark() Mark {
	return w.now.clone()
}

// clone shares the entries and the notes, which are only ever added to. After a rewind, new notes may overwrite those
// that it dropped: copying them for each of a dump's statements would take gigabytes.
func (m Mark) clone() Mark {
	m.waiting, m.counts = slices.Clip(m.waiting), slices.Clone(m.counts)
	return m
}

// Rewind drops all that came after a mark.
func (w *Writer) Rewind(mark Mark) error {
	if w.file != nil && w.now.end != mark.end {
		w.err = cmp.Or(w.err, w.file.Truncate(mark.end))
	}
	w.now = mark.clone()
	return failed(w.err)
}

// Prepare puts the rows so far on disk for good. It must succeed before their transaction commits.
func (w *Writer) Prepare(ctx context.Context) error {
	if w.isTooLarge() {
		return ErrTooLarge
	}
	isKnown := w.now.bytes == w.committed.bytes && len(w.now.omitted) == len(w.committed.omitted)
	if isKnown || w.now.bytes == 0 {
		return nil
	}
	all := summary{
		Tables: w.tables, Rows: make([]int, len(w.tables)),
		Omitted: w.now.omitted, StandsFor: w.standsFor, Orphans: w.orphans,
	}
	for i, c := range w.now.counts {
		all.Rows[i] = c.rows()
	}
	w.flush(ctx)
	if w.writeJSON(summaryFrame, all); w.err == nil {
		w.err = w.file.Sync()
	}
	if w.err == nil && w.committed.end == 0 {
		w.journal.syncFolders(w.handle)
	}
	if w.err == nil {
		w.now.prepared = w.now.end
	}
	return failed(w.err)
}

// Committed notes that the prepared transaction was seen to commit. If the note is lost, the record is only in doubt.
func (w *Writer) Committed() {
	if w.now.prepared > w.committed.prepared {
		w.write(committedFrame, nil)
	}
	w.Step()
	w.committed = w.Mark()
}

// RolledBack drops all that came after the last commit.
func (w *Writer) RolledBack() { _ = w.Rewind(w.committed) } // rows that stay are in doubt, and so are checked

// Discard drops the whole record, with what was committed.
func (w *Writer) Discard() {
	w.committed = Mark{}
	w.RolledBack()
}

// ID names the record. It is empty if there is nothing to undo.
func (w *Writer) ID() string {
	if w.now.prepared == 0 {
		return ""
	}
	return w.file.id
}

// Close ends the record, and removes it if there is nothing to undo. It may also remove old ones.
func (w *Writer) Close() {
	if w.scratch != nil {
		w.scratch.Close()
	}
	if w.file == nil {
		return
	}
	if w.now.end > max(w.now.prepared, w.committed.end) {
		_ = w.file.Truncate(max(w.now.prepared, w.committed.end))
	}
	if _ = w.file.Close(); w.ID() == "" {
		_ = os.Remove(w.file.Name())
	} else {
		w.journal.tally(w.now.end)
	}
}

// flush seals what is waiting. A mark may still hold that memory, so it is not used again.
func (w *Writer) flush(ctx context.Context) {
	if w.file == nil && w.err == nil {
		w.file, w.err = w.journal.create(ctx, w.handle)
	}
	if w.now.end == 0 && w.err == nil {
		_, w.err = w.file.WriteAt([]byte(firstLine), 0)
		w.now.end = int64(len(firstLine))
		w.writeJSON(headerFrame, w.header)
	}
	w.write(rowsFrame, w.now.waiting)
	w.now.waiting = make([]byte, 0, min(cap(w.now.waiting), 2*chunkBytes))
}

func (w *Writer) writeJSON(kind byte, value any) {
	body, err := json.Marshal(value)
	w.err = cmp.Or(w.err, err)
	w.write(kind, body)
}

func (w *Writer) write(kind byte, body []byte) {
	if w.err == nil {
		w.now.end, w.err = w.file.writeFrame(w.now.end, kind, body)
	}
}
