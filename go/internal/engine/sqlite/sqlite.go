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

	lib "modernc.org/sqlite/lib"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

//go:embed catalog
var catalog embed.FS

type conn struct {
	target         source.Target
	reader, writer *handle
	isProtected    func(path string) bool
	// file is the file as it was when opened, and journalMode is empty if it was locked then.
	file        fs.FileInfo
	journalMode string
	// changesSchema means that the open transaction does.
	changesSchema bool
	defined       defined
	// glance, if set, goes with the next read.
	glance func()
}

// Open implements engine.Open.
func Open(ctx context.Context, target source.Target, _ source.Login, _ engine.Dial) (engine.Conn, error) {
	info, err := os.Stat(target.Database)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fault.New(fault.SourceUnreachable,
			"this user has no permission to enter the folder of %s.", target.Database)
	}
	if err != nil || !info.Mode().IsRegular() {
		return nil, fault.New(fault.SourceUnreachable,
			"the SQLite file %s does not exist or is not a file. Check the path; no file is ever created.", target.Database)
	}
	c := &conn{target: target, file: info}
	if c.reader, err = openHandle(ctx, target, false); err == nil {
		err = c.recovering(ctx, func() error { return c.reader.do(ctx, c.readJournalMode) })
	}
	if err != nil {
		c.Close()
		return nil, fault.New(fault.SourceUnreachable, "cannot open %s: %s", target.Database, fault.From(err).Text)
	}
	return c, nil
}

// readJournalMode also shows that the file can be read, since SQLite opens it only when a statement needs it. It does
// not wait for a lock: the first statement does, under the call's own time limit.
func (c *conn) readJournalMode() error {
	defer func(usual lockWait) { c.reader.lockWait = usual }(c.reader.lockWait)
	c.reader.lockWait = lockWait{isLimited: true}
	rows, err := c.reader.query("PRAGMA journal_mode")
	switch {
	case err == nil:
		c.journalMode = rows[0][0]
	case hasCode(err, lib.SQLITE_BUSY):
		return nil
	case hasCode(err, lib.SQLITE_CANTOPEN), hasCode(err, lib.SQLITE_READONLY_DIRECTORY):
		// The file itself is open by now.
		return fault.New(fault.SourceUnreachable, "The file is in WAL mode, so even a read needs its -wal and -shm "+
			"files, and they cannot be made or opened in its folder. Get permission to write there or, if nothing "+
			"changes the file, add ?immutable=1 to a connection string such as file:/data/app.db.")
	}
	return err
}

// recovering lets a read restore what was last committed before a writer was
// killed, as any SQLite client does. A read-only handle cannot do that itself.
func (c *conn) recovering(ctx context.Context, read func() error) error {
	if err := read(); !errors.Is(err, errHotJournal) {
		return err
	}
	h, err := openHandle(ctx, c.target, true)
	if err != nil {
		return errHotJournal
	}
	err = h.exec(ctx, "PRAGMA journal_mode")
	if h.close(); err != nil {
		return errHotJournal
	}
	return read()
}

// Reusable is false where an idle handle would hinder other programs: in WAL mode it holds a lock, and on Windows
// it keeps the file from being deleted.
func (c *conn) Reusable() bool {
	now, err := os.Stat(c.target.Database)
	return c.journalMode != "" && c.journalMode != "wal" && runtime.GOOS != "windows" &&
		c.writer == nil && !c.reader.abandoned && !c.reader.inTransaction() &&
		err == nil && os.SameFile(now, c.file) && now.ModTime().Equal(c.file.ModTime()) && now.Size() == c.file.Size()
}

func (c *conn) Dialect() *statement.Dialect { return Dialect() }

func (c *conn) Catalog(query string) ([]byte, error) { return engine.CatalogFile(catalog, query) }

// Protect implements engine.FileGuard.
func (c *conn) Protect(isProtected func(path string) bool) { c.isProtected = isProtected }

func (c *conn) Read(ctx context.Context, st *statement.Statement, sink engine.Sink) error {
	if c.glance != nil {
		sink, c.glance = glancingSink{sink, c.glance}, nil
	}
	return c.recovering(ctx, func() error { return c.reader.run(ctx, st, sink) })
}

// Begin takes the write lock now, since a transaction that began by reading cannot wait for it.
func (c *conn) Begin(ctx context.Context) error {
	if err := c.openWriter(ctx); err != nil {
		return err
	}
	return c.writer.exec(ctx, "BEGIN IMMEDIATE")
}

// HandOver implements engine.BeginWatcher.
func (c *conn) HandOver() { c.writer.opened = append(c.writer.opened, "") }

func (c *conn) Exec(ctx context.Context, st *statement.Statement, sink engine.Sink) (engine.State, error) {
	if err := c.openWriter(ctx); err != nil {
		return engine.Pending, err
	}
	c.noteSchemaChange(st)
	defer c.writer.watcher.set(nil)
	err := c.writer.run(ctx, st, sink)
	switch {
	case err != nil && !c.writer.abandoned && c.writer.hasNoJournal:
		return engine.Unknown, err
	case err != nil, c.writer.inTransaction():
		return engine.Pending, err
	}
	return engine.Committed, nil
}

func (c *conn) Commit(ctx context.Context) error {
	if err := c.writer.do(ctx, c.writer.checkChildren); err != nil {
		return err
	}
	return c.commit(ctx)
}

func (c *conn) Rollback(ctx context.Context) error {
	switch {
	case c.writer != nil && c.writer.abandoned:
		return engine.ErrStaysLocked
	case c.writer == nil || !c.writer.inTransaction():
		return nil
	}
	return c.writer.exec(ctx, "ROLLBACK")
}

func (c *conn) openWriter(ctx context.Context) (err error) {
	if c.writer != nil {
		return nil
	}
	// A transaction that a script of reads left open would keep the writer from committing.
	if !c.reader.abandoned && c.reader.inTransaction() {
		if err := c.reader.exec(ctx, "ROLLBACK"); err != nil {
			return err
		}
	}
	if c.writer, err = openHandle(ctx, c.target, true); err == nil {
		c.writer.attachments.isProtected = func(path string) bool { return c.isProtected != nil && c.isProtected(path) }
	}
	return err
}

// Close closes the writer last, as only it can fold the write-ahead log back into the file.
func (c *conn) Close() {
	for _, h := range []*handle{c.reader, c.writer} {
		if h != nil {
			h.close()
		}
	}
	c.reader, c.writer = nil, nil
}
