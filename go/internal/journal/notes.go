package journal

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"slices"
)

// Digest stands for a row or a value of which a record need only know whether it is the same.
func Digest(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.BigEndian.Uint64(sum[:])
}

// StandsFor notes, by their digests, that an undo has left one row in the place of another that it could not quite
// restore. The undo of an earlier change can then take the one for the other.
func (w *Writer) StandsFor(left, wanted uint64) {
	if w.standsFor == nil {
		w.standsFor = map[uint64]uint64{}
	}
	w.standsFor[left] = wanted
}

// Orphaned notes the digests of references that led to no row even when the change was made.
func (w *Writer) Orphaned(references ...uint64) { w.orphans = append(w.orphans, references...) }

// ChangedTables yields, with their numbers, the tables that have more rows than at the last commit.
func (w *Writer) ChangedTables() iter.Seq2[int, Table] {
	return func(yield func(int, Table) bool) {
		for i, c := range w.now.counts {
			isNew := c.rows() > 0 && (i >= len(w.committed.counts) || c.rows() > w.committed.counts[i].rows())
			if isNew && !yield(i, w.tables[i]) {
				return
			}
		}
	}
}

// EachRow reads back the rows since the last commit, a frame at a time. A row's two sides may come apart.
func (w *Writer) EachRow(visit func(Row)) error { return w.EachRowSince(w.committed, visit) }

// EachRowSince is EachRow from a mark on. Visit may add rows, and is not given those.
func (w *Writer) EachRowSince(mark Mark, visit func(Row)) (err error) {
	var frames []frame
	if w.now.end > mark.end && w.err == nil {
		frames, err = w.file.frames()
	}
	waiting, earlier := w.now.waiting, len(mark.waiting)
	each := func(body []byte) {
		d := decoder{tables: w.tables}
		d.read(body[earlier:])
		d.endStep()
		for _, row := range slices.Concat(d.steps...) {
			visit(row)
		}
		earlier = 0
	}
	for _, f := range frames {
		if f.kind == rowsFrame && f.offset >= mark.end && err == nil {
			var body []byte
			if body, err = w.file.readFrame(f); err == nil {
				each(body)
			}
		}
	}
	if err = cmp.Or(w.err, err); err == nil {
		each(waiting)
	}
	return failed(err)
}
