package load

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/capture"
	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/lineage"
	"dsh-dbhub-live/internal/mask"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/tabular"
)

// Copy is an Input whose rows are those of a query. It is first the query's sink, behind the source's masks.
//
// The query runs once, and to its end, before anything is asked or written. Only then is it known which columns hold
// secrets, and a slow target keeps no read open on the source.
type Copy struct {
	target *Target
	// handle and masker are the source's, and sql is what the preview shows.
	handle, sql string
	masker      *mask.Masker

	spool    *spool
	columns  []engine.Column
	mapping  *tabular.Mapping
	recoders []engine.Recode
	// trueRow is the row that is on its way through the masks, and isMasked says which columns they have changed.
	trueRow  []engine.Cell
	isMasked []bool
	notices  []engine.Notice
	size     capture.Input
	// isCut means that a dry run has left rows unread.
	isCut bool
	err   error
}

// NewCopy returns a copy that has no rows yet. The caller must close it.
func NewCopy(target *Target, handle, sql string, masker *mask.Masker) (*Copy, error) {
	spool, err := newSpool()
	return &Copy{target: target, handle: handle, sql: sql, masker: masker, spool: spool}, err
}

// Close removes the rows.
func (c *Copy) Close() { c.spool.close() }

// Tap returns a read of the source that shows the copy each row before the masks get it.
func (c *Copy) Tap(source engine.Conn, read lineage.Reader) lineage.Reader {
	return func(ctx context.Context, st *statement.Statement, masks engine.Sink) error {
		if lender, needsCare := source.(engine.Lender); needsCare {
			lender.Lend(st)
		}
		if st.Session {
			return read(ctx, st, &engine.Table{Limit: 1})
		}
		return read(ctx, st, tap{masks, c})
	}
}

type tap struct {
	engine.Sink
	copy *Copy
}

func (t tap) Row(cells []engine.Cell) bool {
	t.copy.trueRow = cells
	return t.Sink.Row(cells)
}

// MaxRows implements engine.Sink.
func (c *Copy) MaxRows() int {
	if c.target.IsDryRun {
		return capture.MostRows + 1
	}
	return 0
}

// Columns implements engine.Sink.
func (c *Copy) Columns(columns []engine.Column) {
	if c.columns != nil {
		c.err = ErrNotOneQuery
		return
	}
	c.columns, c.isMasked = columns, make([]bool, len(columns))
	c.mapping, c.err = tabular.Match(columns, c.target.Target)
}

// ErrNotOneQuery is the error for SQL that gives no result set, or several.
var ErrNotOneQuery = fault.New(fault.InvalidInput,
	"from takes SQL that ends with one query. Only statements such as SET may come before it.")

// Row implements engine.Sink.
func (c *Copy) Row(masked []engine.Cell) bool {
	if c.isCut = c.target.IsDryRun && c.size.IsTooLarge(); c.isCut || c.err != nil {
		return false
	}
	// The masks may have added columns of their own. Had they held a row back, this would fail and load no wrong one.
	trueRow := c.trueRow[:len(masked)]
	c.trueRow = nil
	for i, cell := range masked {
		c.isMasked[i] = c.isMasked[i] || !bytes.Equal(cell.Data, trueRow[i].Data)
	}
	c.size.Add(trueRow)
	c.target.report(c.size.Rows)
	c.err = c.spool.write(trueRow)
	return c.err == nil
}

// Inserted implements engine.Sink.
func (c *Copy) Inserted(string) {}

// Done implements engine.Sink.
func (c *Copy) Done(int64) {}

// Notice implements engine.Sink. The one about masks does not hold for the rows that are loaded.
func (c *Copy) Notice(notice engine.Notice) {
	if notice.Code != "masked" && len(c.notices) < mostNotices {
		c.notices = append(c.notices, notice)
	}
}

// Finish follows a query that has succeeded, and counts its rows. Scrub takes the source's login out of a text.
func (c *Copy) Finish(ctx context.Context, source engine.Conn, scrub func(string) string) (int64, error) {
	if c.columns == nil {
		return 0, ErrNotOneQuery
	} else if c.err != nil {
		return 0, c.err
	}
	for i := range c.notices {
		c.notices[i].Text = c.notices[i].Text.Requoted(scrub)
	}
	if generated := c.mapping.Generated; len(generated) > 0 {
		c.notices = append(c.notices, engine.Notice{Code: "generatedColumns", Text: phrase.New(
			"the server works out %s, so the query's values are not used.", list(generated))})
	}
	if c.isCut {
		c.notices = append(c.notices, engine.Notice{Code: "partlyRead", Text: phrase.New(
			"the dry run has read and checked only the first %s.", phrase.Count(c.size.Rows, "row"))})
	}
	c.recoders = make([]engine.Recode, len(c.columns))
	lender, needsCare := source.(engine.Lender)
	for i, column := range c.mapping.Columns {
		place := c.placeOf(c.mapping.Headers[i])
		if types := c.target.Engine.Types; needsCare && types.Read != nil {
			var err error
			wantsZone := types.Read(column.Type, column.BaseType).HasZone
			if c.recoders[place], err = lender.Recoder(ctx, c.columns[place], wantsZone); err != nil {
				return 0, err
			}
		}
	}
	return c.size.Rows, c.spool.flush()
}

func (c *Copy) placeOf(header string) int {
	return slices.IndexFunc(c.columns, func(column engine.Column) bool { return column.Name == header })
}

//nolint:unparam // it implements Input
func (c *Copy) open(ctx context.Context, _ tabular.Target) (rows, *tabular.Mapping, error) {
	return &copiedRows{Copy: c, ctx: ctx, reader: c.spool.reader(len(c.columns))}, c.mapping, nil
}

func (c *Copy) isWhole() bool { return !c.isCut }

func (*Copy) place(line int) phrase.Phrase { return phrase.New("row %d", line) }

func (c *Copy) origin() phrase.Phrase {
	const room = 600
	return phrase.New("They come from this query on %s: %s", c.handle,
		display.Shorten(display.Visible(strings.Join(strings.Fields(c.sql), " ")), room))
}

// fingerprint leaves the values out. Where a client answers by calling again, the query runs again on live data.
func (c *Copy) fingerprint() string { return fmt.Sprint(c.handle, engine.Names(c.columns), c.isMasked) }

func (c *Copy) mask(header string, value engine.Cell) (engine.Cell, bool) {
	if c.isMasked[c.placeOf(header)] {
		return c.masker.Whole(value), true
	}
	return value, false
}

type copiedRows struct {
	*Copy
	ctx    context.Context
	reader *spoolReader
	line   int
}

func (r *copiedRows) Next() ([]engine.Cell, error) {
	const checkEvery = 1024
	if r.line%checkEvery == 0 && r.ctx.Err() != nil {
		return nil, r.ctx.Err()
	}
	cells, err := r.reader.next()
	if err != nil {
		return nil, err
	}
	r.line++
	for i, recode := range r.recoders {
		if recode == nil || cells[i].Kind == engine.Null {
			continue
		}
		if cells[i], err = recode(cells[i]); err != nil {
			return nil, fault.New(fault.InvalidInput, "%s, column %s: %s", r.place(r.line), r.columns[i].Name,
				fault.From(err).Text)
		}
	}
	if cells, err = r.mapping.Convert(cells); err != nil {
		err = fault.Reword(err, func(text phrase.Phrase) phrase.Phrase {
			return phrase.New("%[1]s, %[2]s", r.place(r.line), text)
		})
	}
	return cells, err
}

func (r *copiedRows) Line() int { return r.line }

func (r *copiedRows) Notices() []engine.Notice { return r.notices }
