package sqlite

import (
	"net/url"
	"path/filepath"
	"strings"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// attachments keeps a writer from changing protected files other than its own.
type attachments struct {
	isProtected func(path string) bool
	// protected names the schemas that were attached read-only for that reason.
	protected []string
	// inProgress means that an ATTACH statement runs, whose file is looked at once it is open.
	inProgress bool
}

// protects also covers the files that SQLite keeps beside a database.
func (a *attachments) protects(path string) bool {
	if a.isProtected == nil || path == "" {
		return false
	}
	for _, suffix := range []string{"", "-journal", "-wal", "-shm"} {
		if database, found := strings.CutSuffix(path, suffix); found && a.isProtected(database) {
			return true
		}
	}
	return false
}

// attach runs an ATTACH. Only SQLite knows which file an expression or a URI leads to, so it is asked afterwards.
// A protected file is then attached anew as read-only, so that nothing can write to it or lock it for writing.
func (h *handle) attach(step func() error) error {
	h.attachments.inProgress = true
	defer func() { h.attachments.inProgress = false }()
	if err := step(); err != nil {
		return err
	}
	schema, path := h.lastAttached()
	if !h.attachments.protects(path) {
		return nil
	}
	h.attachments.protected = append(h.attachments.protected, schema)
	if h.isReadOnly(schema) {
		return nil
	}
	h.turn(lib.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true) // or else detaching may fold its log into the file
	defer h.turn(lib.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)
	if _, err := h.query("DETACH ?", schema); err != nil {
		return err
	}
	_, err := h.query("ATTACH ? AS ?", fileURI(path, "mode=ro"), schema)
	return err
}

func (h *handle) lastAttached() (schema, path string) {
	var last uintptr
	for i := int32(0); lib.Xsqlite3_db_name(h.tls, h.db, i) != 0; i++ {
		last = lib.Xsqlite3_db_name(h.tls, h.db, i)
	}
	return libc.GoString(last), libc.GoString(lib.Xsqlite3_db_filename(h.tls, h.db, last))
}

// mayAttach is for the authorizer. The ATTACH that it can refuse is the one that VACUUM INTO runs for its output.
func (h *handle) mayAttach(name string) bool {
	if h.intent != nil || h.attachments.inProgress || name == "" {
		return true
	}
	name, _, isValid := attachedPath(name)
	path, err := filepath.Abs(name)
	return isValid && err == nil && !h.attachments.protects(path)
}

// attachedPath reads what ATTACH is given, which is a path or a URI with options.
func attachedPath(name string) (path, options string, isValid bool) {
	rest, isURI := strings.CutPrefix(name, "file:")
	if !isURI {
		return name, "", true
	}
	rest, _, _ = strings.Cut(rest, "#")
	rest, options, _ = strings.Cut(rest, "?")
	unescaped, err := url.PathUnescape(strings.TrimPrefix(strings.TrimPrefix(rest, "//localhost"), "//"))
	path, _, _ = strings.Cut(unescaped, "\x00")
	if onDrive := strings.TrimPrefix(path, "/"); filepath.VolumeName(onDrive) != "" {
		path = onDrive
	}
	return path, options, err == nil
}
