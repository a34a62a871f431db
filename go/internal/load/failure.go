package load

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/relation"
	"dsh-dbhub-live/internal/statement"
)

// failure is what is known of why the server rejected a load.
type failure struct {
	engine.Rejection
	// line is where the Row is in the input.
	line int
}

// scanned is what a pass has found out.
type scanned struct {
	line       int
	hasSecrets bool
}

// scan reads up to a row, or all of them if that is 0. If it cannot, they may hold secrets.
func (l *Load) scan(ctx context.Context, row int64) (found scanned) {
	masks, count := l.masks(), int64(0)
	pass, err := l.each(ctx, func(cells []engine.Cell) error {
		masks.Mask(cells)
		if count++; count == row {
			return errEnough
		}
		return nil
	})
	masked, _ := l.Secrets()
	if found.hasSecrets = err != nil || len(masked)+len(masks.Masked()) > 0; err == nil && row > 0 {
		found.line = pass.Line()
	}
	return found
}

// noteFailure keeps what Explain will need, and returns the error without any secret that the server may have quoted.
func (l *Load) noteFailure(ctx context.Context, err error, inserted int64) error {
	rejection, isRejection := errors.AsType[*engine.Rejection](err)
	if isRejection {
		found := l.scan(ctx, rejection.Row)
		l.failure, err = &failure{*rejection, found.line}, rejection.Err
		if found.hasSecrets {
			err = fault.Reword(err, func(text phrase.Phrase) phrase.Phrase { return withoutValues(text, rejection.Bare) })
		}
	}
	switch rows := phrase.Count(inserted, "row"); {
	case l.Table.Kind != relation.NonTransactional:
	case ctx.Err() != nil, fault.Is(err, fault.SourceUnreachable):
		l.stayed = phrase.New("The table keeps the first %s, and perhaps the next.", rows)
	default:
		l.stayed = phrase.New("The table keeps the first %s.", rows)
	}
	return err
}

func withoutValues(text phrase.Phrase, bare string) phrase.Phrase {
	isCut := false
	text = text.Requoted(func(quote string) string {
		isCut = isCut || quote != bare
		return bare
	})
	if !isCut {
		return text
	}
	return phrase.Join(" ", text, phrase.New("The rest of the server's message may quote a masked value."))
}

// Explain adds to the error of a load that has been rolled back the line and the columns at fault, as far as they can
// be found by reads.
func (l *Load) Explain(ctx context.Context, conn engine.Conn, err error) error {
	f := l.failure
	err = fault.Reword(err, func(text phrase.Phrase) phrase.Phrase { return phrase.Join(" ", text, l.stayed) })
	if f == nil || !fault.Is(err, fault.ExecutionError) {
		return err
	}
	columns := l.columnsAtFault(ctx, conn)
	if fault.From(f.Err).Violated == fault.ForeignKey && (f.line == 0 || columns == nil) {
		if key, line := l.findOrphan(ctx, conn, columns); key != nil {
			columns, f.line = key.Columns, line
		}
	}
	if l.lacksOnlyOrder(ctx, columns) {
		err = fault.Append(err, "Its parent comes further down, and this server checks each row as it goes in. "+
			"Put parents first.")
	}
	var parts []phrase.Phrase
	if f.line > 0 {
		parts = append(parts, l.input.place(f.line))
	}
	if len(columns) == 1 {
		parts = append(parts, phrase.New("column %s", list(columns)))
	} else if len(columns) > 1 {
		parts = append(parts, phrase.New("columns %s", list(columns)))
	}
	return fault.Reword(err, func(text phrase.Phrase) phrase.Phrase {
		return phrase.Join(": ", phrase.Join(", ", parts...), text)
	})
}

// columnsAtFault goes by the names in the server's message, whatever its language.
func (l *Load) columnsAtFault(ctx context.Context, conn engine.Conn) []string {
	f, table := l.failure, l.Table
	if f.Column != "" {
		return []string{f.Column}
	}
	violated := fault.From(f.Err).Violated
	for _, key := range table.Parents {
		if violated == fault.ForeignKey && namesAsQuoted(f.Bare, key.Name) {
			return key.Columns
		}
	}
	for _, key := range table.Uniques {
		if violated == fault.Unique && namesAsQuoted(f.Bare, key.Name) {
			return slices.DeleteFunc(slices.Clone(key.Columns), func(name string) bool { return name == "" })
		}
	}
	// An engine's query "checks" gives each constraint's name, with its SQL or one of its columns.
	var checks engine.Table
	if violated != 0 {
		_ = engine.Lookup(ctx, conn, "checks", statement.Params{"schema": table.Schema, "table": table.Name.Name}, &checks)
	}
	var definition string
	for _, check := range checks.Rows {
		if namesAsQuoted(f.Bare, check[0]) || strings.HasSuffix(f.Bare, ": "+check[0]) {
			definition += " " + check[1]
		}
	}
	if _, expression, _ := strings.Cut(f.Bare, ": "); definition == "" && violated == fault.Check {
		definition = expression
	}
	var columns []string
	for _, name := range table.ColumnNames() {
		if namesAsWord(definition, name) ||
			definition == "" && violated != fault.ForeignKey && namesAsQuoted(l.withoutTable(f.Bare), name) {
			columns = append(columns, name)
		}
	}
	return columns
}

// withoutTable keeps a table from being taken for a column of the same name.
func (l *Load) withoutTable(message string) string {
	name := l.Table.Name.Name
	return strings.NewReplacer("`"+name+"`.", ".", name+".", ".").Replace(message)
}

// namesAsQuoted reports whether a message has the name in quotes, or at the end of a dotted one.
func namesAsQuoted(message, name string) bool {
	return regexp.MustCompile("[\"'`.«»“]\\s?" + regexp.QuoteMeta(name) + "(\\s?[\"'`«»”]|,|$)").MatchString(message)
}

func namesAsWord(sql, name string) bool {
	return regexp.MustCompile(`(?i)(^|[^\pL\d_])` + regexp.QuoteMeta(name) + `($|[^\pL\d_])`).MatchString(sql)
}
