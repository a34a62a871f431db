// Package tabular reads the rows of a CSV, TSV, JSON, JSON Lines or xlsx file as values for a table's columns.
//
// A reader for each format gives records of fields, and says of each field only how it was written. Rows finds the
// header among the first records, and a Mapping turns each field into its column's value. Nothing is guessed: what
// could be read in two ways, or what the column would not keep as it is, ends the pass with an error that says where
// and why.
package tabular

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"dsh-dbhub-live/internal/fault"
)

// The limits, as doc/import.md states them.
const (
	mostFileBytes     = 4 << 30
	mostUnpackedBytes = 2 << 30
	mostRowBytes      = 16 << 20
	mostColumns       = 16_384
)

// File is an open file, which can be read any number of times.
type File struct {
	Path string
	Size int64
	// Expect is the digest that a pass must end with. If it is empty, the first whole pass sets it.
	Expect string

	file    *os.File
	strings sharedStrings
}

// readFlags keep a named pipe from holding up the call.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

// Open opens any file that the user names.
func Open(path string) (*File, error) {
	file, err := os.OpenFile(path, readFlags, 0)
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return opened(path, file, err)
}

// OpenWithin opens a file that lies in one of the two folders once links are followed. A relative path starts at the
// workspace.
func OpenWithin(path, workspace, exportDir string) (*File, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(workspace, path)
	}
	target, unresolved := filepath.EvalSymlinks(path)
	for _, folder := range []string{workspace, exportDir} {
		root, err := filepath.EvalSymlinks(folder)
		if folder == "" || err != nil {
			continue
		}
		if name, isInside := within(root, target); unresolved == nil && isInside {
			// The root holds even if a link has been put in the way since.
			file, err := openInRoot(root, name)
			return opened(target, file, err)
		}
		// Whether a file exists is told only of these folders.
		if name, isInside := within(folder, path); unresolved != nil && isInside {
			if _, err := openInRoot(root, name); errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
				return opened(path, nil, err)
			}
		}
	}
	return nil, fault.New(fault.InvalidInput, "%s is not in the workspace or the export folder, once links are "+
		"followed. The user can move it there, or load it with dbhub-live import.", path)
}

func within(folder, path string) (name string, isInside bool) {
	name, err := filepath.Rel(folder, path)
	return name, err == nil && filepath.IsLocal(name)
}

func openInRoot(folder, name string) (*os.File, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(name, readFlags, 0)
}

func opened(path string, file *os.File, err error) (*File, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.InvalidInput, "there is no file %s. Check the path.", path)
	} else if err != nil {
		return nil, unreadable(err)
	}
	switch info, statErr := file.Stat(); {
	case statErr != nil:
		err = unreadable(statErr)
	case !info.Mode().IsRegular():
		err = fault.New(fault.InvalidInput,
			"%s is a folder, a pipe or a device. Name an ordinary file, which can be read twice.", path)
	case info.Size() > mostFileBytes:
		err = fault.New(fault.InvalidInput, "%s is larger than %d GB. Split it.", path, mostFileBytes>>30)
	default:
		return &File{Path: path, Size: info.Size(), file: file}, nil
	}
	_ = file.Close()
	return nil, err
}

// unreadable gives a code to an error of the system or of a parser.
func unreadable(err error) error {
	if _, isCoded := errors.AsType[*fault.Error](err); isCoded || errors.Is(err, io.EOF) {
		return err
	}
	return fault.New(fault.InvalidInput, "the file cannot be read: %v.", err)
}

// Close ends every pass.
func (f *File) Close() {
	_ = f.file.Close()
	f.strings.close()
}

// records picks the reader by how the file starts, since a name often lies.
func (f *File) records(p *pass) (reader, error) {
	start := make([]byte, 8)
	n, _ := f.file.ReadAt(start, 0)
	startsWith := func(magic string) bool { return bytes.HasPrefix(start[:n], []byte(magic)) }
	switch {
	case startsWith("PK\x03\x04"):
		return openWorkbook(f, p)
	case startsWith("\xD0\xCF\x11\xE0"):
		return nil, fault.New(fault.InvalidInput,
			"the file is an old .xls workbook, or has a password. Save it as .xlsx without one, or as CSV UTF-8.")
	case startsWith("\x1F\x8B"):
		return nil, fault.New(fault.InvalidInput, "the file is compressed. Unpack it first.")
	}
	text, err := openText(io.NewSectionReader(f.file, 0, mostFileBytes), p)
	if err != nil {
		return nil, err
	}
	if isJSON(text.start, strings.ToLower(filepath.Ext(f.Path))) {
		return openJSON(f, text, p)
	}
	return openDelimited(text, p), nil
}
