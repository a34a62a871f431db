// Package sqlite is the SQLite engine. Reads use a read-only handle with an
// authorizer, and a second handle is opened only for a write.
package sqlite

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"runtime"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

//go:embed catalog
var catalog embed.FS

type conn struct {
	path           string
	reader, writer *handle
	// file is the file as it was when opened, and isWAL whether it had a write-ahead log.
	file  fs.FileInfo
	isWAL bool
}

// Open implements engine.Open.
func Open(ctx context.Context, target source.Target, _ source.Login, _ engine.Dial) (engine.Conn, error) {
	info, err := os.Stat(target.Database)
	if err != nil || !info.Mode().IsRegular() {
		return nil, fault.New(fault.SourceUnreachable, "the SQLite file %s does not exist or is not a file. Check the path; no file is ever created.", target.Database)
	}
	c := &conn{path: target.Database, file: info}
	var journal engine.Table
	if c.reader, err = openHandle(c.path, false); err == nil {
		// SQLite looks at the file only when a statement needs it.
		look := func() error { return c.reader.run(ctx, "PRAGMA journal_mode", nil, &journal, true) }
		if err = look(); errors.Is(err, errHotJournal) && rollBackJournal(ctx, c.path) == nil {
			err = look()
		}
		if err != nil {
			c.Close()
		}
	}
	if err != nil {
		return nil, fault.New(fault.SourceUnreachable, "cannot open %s: %s Check that it is a SQLite database that is readable and not locked.", c.path, fault.From(err).Message)
	}
	c.isWAL = journal.Rows[0][0] == "wal"
	return c, nil
}

// rollBackJournal restores what was last committed, as any SQLite client does on opening the file. A read-only handle cannot.
func rollBackJournal(ctx context.Context, path string) error {
	h, err := openHandle(path, true)
	if err != nil {
		return err
	}
	defer (&conn{writer: h}).Close()
	return h.exec(ctx, "PRAGMA journal_mode")
}

// Reusable is false where an idle handle gets in the way: it holds a lock in WAL mode, and the file itself on Windows.
func (c *conn) Reusable() bool {
	now, err := os.Stat(c.path)
	return !c.isWAL && runtime.GOOS != "windows" &&
		c.writer == nil && !c.reader.abandoned && !c.reader.inTransaction() &&
		err == nil && os.SameFile(now, c.file) && now.ModTime().Equal(c.file.ModTime()) && now.Size() == c.file.Size()
}

func (c *conn) Dialect() *statement.Dialect { return statement.SQLite() }

func (c *conn) Catalog(query string) ([]byte, error) { return engine.CatalogFile(catalog, query) }

func (c *conn) Read(ctx context.Context, st *statement.Statement, sink engine.Sink) error {
	err := c.reader.run(ctx, st.SQL, st.Args, sink, true)
	if err == nil {
		sink.Done(-1)
	}
	return err
}

// Estimate has nothing to give: SQLite's plans hold no row counts.
func (c *conn) Estimate(context.Context, *statement.Statement) (int64, bool) { return 0, false }

// Begin takes the write lock now, since a transaction that began by reading cannot wait for it.
func (c *conn) Begin(ctx context.Context) error {
	if err := c.openWriter(); err != nil {
		return err
	}
	return c.writer.exec(ctx, "BEGIN IMMEDIATE")
}

func (c *conn) Exec(ctx context.Context, st *statement.Statement, sink engine.Sink) (engine.State, error) {
	err := c.openWriter()
	if err == nil {
		err = c.writer.run(ctx, st.SQL, st.Args, sink, false)
	}
	if err != nil {
		return engine.Pending, err
	}
	if st.ChangesRows() {
		sink.Done(c.writer.changes())
	} else {
		sink.Done(-1)
	}
	if c.writer.inTransaction() {
		return engine.Pending, nil
	}
	return engine.Committed, nil
}

func (c *conn) Commit(ctx context.Context, _ []string) error { return c.writer.exec(ctx, "COMMIT") }

func (c *conn) Rollback(ctx context.Context) error {
	if c.writer == nil || !c.writer.abandoned && !c.writer.inTransaction() {
		return nil
	}
	return c.writer.exec(ctx, "ROLLBACK")
}

func (c *conn) openWriter() (err error) {
	if c.writer == nil {
		c.writer, err = openHandle(c.path, true)
	}
	return err
}

// Close closes the writer last, as only it can fold the write-ahead log back into the file.
func (c *conn) Close() {
	for _, h := range []*handle{c.reader, c.writer} {
		if h != nil && !h.abandoned {
			h.close()
		}
	}
	c.reader, c.writer = nil, nil
}
