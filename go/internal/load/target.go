package load

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/change"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/lineage"
	"dsh-dbhub-live/internal/mask"
	"dsh-dbhub-live/internal/relation"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/tabular"
)

// Target is the table that takes the rows.
type Target struct {
	tabular.Target
	// Progress, if set, hears how many rows have been read, checked or written. Each of those counts from 0.
	Progress func(rows int64)
	// IsDryRun lets a copy leave its query once the rows are too many for an undo, which is the last thing to be learnt.
	IsDryRun bool

	qualified string
	dialect   *statement.Dialect
	masker    *mask.Masker
	// hidden names, in lower case, the columns that are masked whole.
	hidden []string
}

// NoTable is Find's error for a name that no table has.
type NoTable struct {
	// SQL is the name as a new table's would be written.
	SQL string
}

func (n *NoTable) Error() string { return "there is no table " + n.SQL }

// Find looks a table up by its name, as SQL has it or else as it stands.
func Find(
	ctx context.Context, conn engine.Conn, descriptor engine.Descriptor, masker *mask.Masker, into string,
) (*Target, error) {
	if _, loads := conn.(engine.Loader); !loads {
		return nil, fault.New(fault.InvalidInput, "loading rows is not supported on %s.", descriptor.Title)
	}
	catalog, names := relation.NewCatalog(conn), readings(conn.Dialect(), strings.TrimSpace(into))
	for _, name := range names {
		table, err := catalog.Table(ctx, name)
		if errors.Is(err, relation.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		whole := engine.Name{Schema: table.Schema, Name: table.Name.Name}
		hidden, err := lineage.HiddenColumns(ctx, conn, masker, []engine.Name{whole})
		return &Target{
			Target:    tabular.Target{Table: table, Engine: descriptor},
			qualified: catalog.Qualified(table.Name), dialect: conn.Dialect(), masker: masker, hidden: hidden[whole],
		}, err
	}
	quoting := descriptor.Quoting
	quote := func(name string) string {
		return quoting.Open + strings.ReplaceAll(name, quoting.Close, quoting.Close+quoting.Close) + quoting.Close
	}
	if names[0].Schema != "" {
		return nil, &NoTable{quote(names[0].Schema) + "." + quote(names[0].Name)}
	}
	return nil, &NoTable{quote(names[0].Name)}
}

// readings returns the tables that a name may mean, with the server's own reading first.
func readings(dialect *statement.Dialect, text string) (names []relation.Name) {
	if script, err := dialect.Parse("DELETE FROM "+text, nil); err == nil && len(script) == 1 {
		changes, _ := change.Read(script[0])
		// Anything after the name, as in Order Lines, would pass for an alias.
		code := script[0].Code()[2:]
		if isName := len(code) == 1 || len(code) == 3 && code[1].Is("."); isName && len(changes) == 1 {
			for _, table := range changes[0].Targets {
				names = append(names, relation.Name{Schema: table.Schema, Name: table.Name})
			}
		}
	}
	if schema, name, isQualified := strings.Cut(text, "."); isQualified {
		names = append(names, relation.Name{Schema: schema, Name: name})
	}
	return slices.Compact(append(names, relation.Name{Name: text}))
}

func (t *Target) report(rows int64) {
	if t.Progress != nil {
		t.Progress(rows)
	}
}

// shape is what a preview says of a table, and what the values were checked against.
func shape(table *relation.Table) string {
	text := fmt.Sprint(table.Name, table.Kind, table.Fires(relation.Insert))
	for _, column := range table.Columns {
		text += fmt.Sprint(column.Field(), column.IsGenerated, column.IsIdentity)
	}
	return text
}

// checkUnchanged fails if the table is not the one that the rows were matched to.
func (t *Target) checkUnchanged(ctx context.Context, conn engine.Conn) error {
	now, err := relation.NewCatalog(conn).Table(ctx, t.Table.Name)
	if errors.Is(err, relation.ErrNotFound) || err == nil && shape(now) != shape(t.Table) {
		return fault.New(fault.PreviewStale, "the table %s has changed since it was previewed. Load it again.",
			t.Table.Name.Name)
	}
	return err
}
