package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
)

// Define implements engine.Definer.
func (c *conn) Define(ctx context.Context, wanted engine.Wanted, found *engine.Table) error {
	tablesIn := map[engine.Name][]engine.Name{}
	for _, table := range wanted.Tables {
		var file engine.Name
		if table.Database != "" {
			file = engine.Name{Database: table.Database, Schema: table.Schema}
		}
		tablesIn[file] = append(tablesIn[file], table)
	}
	for file, tables := range tablesIn {
		var part engine.Table
		wanted.Tables = tables
		err := c.inFile(ctx, file.Database, func(c *conn) error {
			return engine.Lookup(ctx, c, "definitions", wanted.Params(), &part)
		})
		switch {
		case err != nil:
			return err
		case file.Database != "":
			for _, row := range part.Rows {
				row[1], row[3] = file.Schema, ""
			}
		case !wanted.Triggers && ctx.Err() == nil:
			c.keep(wanted.Tables, part.Rows)
		}
		found.Rows = slices.Concat(found.Rows, part.Rows)
	}
	return nil
}

// inFile reads a file that the script is going to attach, on a handle of its own. One that is not there has nothing.
func (c *conn) inFile(ctx context.Context, name string, read func(*conn) error) error {
	if name == "" || name == engine.OwnFile {
		return read(c)
	}
	path, options, isValid := attachedPath(name)
	if _, err := os.Stat(path); isValid && errors.Is(err, fs.ErrNotExist) || strings.Contains(options, "mode=memory") {
		return nil
	}
	target := source.Target{Database: path}
	target.Options.Immutable = strings.Contains(options, "immutable=1")
	reader, err := openHandle(ctx, target, false)
	if err == nil {
		defer reader.close()
		target.Options.Immutable = true // so that not even a killed writer's journal is rolled back
		err = read(&conn{target: target, reader: reader})
	}
	if fault.Is(err, fault.SourceUnreachable) { // the session itself is not lost
		return fault.New(fault.ExecutionError, "%s", fault.From(err).Text)
	}
	return err
}

// Sample implements engine.Definer.
func (c *conn) Sample(ctx context.Context, sample engine.Sample, sink engine.Sink) error {
	return c.inFile(ctx, sample.Table.Database, func(c *conn) error {
		sample.Table = engine.Name{Name: sample.Table.Name}
		return sampling.First(ctx, c, quoteName, sample, sink)
	})
}

// Sampling implements engine.Definer.
func (*conn) Sampling() engine.Sampling { return sampling }

// Echoes implements engine.Definer.
func (*conn) Echoes() []engine.Echo {
	return []engine.Echo{
		{Kind: engine.AsSample, Sources: "sqlite_stat[234]", Columns: "sample", TableColumn: "tbl"},
		{Kind: engine.AsSample, Sources: "sqlite_dbpage", Columns: "data"},
	}
}
