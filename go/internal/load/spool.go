package load

import (
	"bufio"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/tempfile"
)

const (
	mostSpooled = 4 << 30
	spoolBuffer = 64 << 10
)

// spool keeps a query's rows in a temporary file. They hold secrets, so it is encrypted, and its key is never stored.
type spool struct {
	file   *os.File
	key    cipher.Block
	writer *bufio.Writer
	size   int64
	row    []byte
}

func newSpool() (*spool, error) {
	secret := make([]byte, 32)
	rand.Read(secret)
	key, _ := aes.NewCipher(secret)
	file, err := tempfile.New()
	if err != nil {
		return nil, spoolFailed(err)
	}
	s := &spool{file: file, key: key}
	s.writer = bufio.NewWriterSize(cipher.StreamWriter{S: s.stream(), W: file}, spoolBuffer)
	return s, nil
}

// stream needs no nonce, since the key encrypts nothing else.
func (s *spool) stream() cipher.Stream { return cipher.NewCTR(s.key, make([]byte, aes.BlockSize)) }

// write adds a row as its size, and then each cell's kind, size and bytes.
func (s *spool) write(cells []engine.Cell) error {
	s.row = append(s.row[:0], 0, 0, 0, 0)
	for _, cell := range cells {
		s.row = append(binary.AppendUvarint(append(s.row, byte(cell.Kind)), uint64(len(cell.Data))), cell.Data...)
	}
	if s.size += int64(len(s.row)); s.size >= mostSpooled {
		return fault.New(fault.InvalidInput, "the query gives more than %d GB. Copy its rows in parts.", mostSpooled>>30)
	}
	binary.BigEndian.PutUint32(s.row, uint32(len(s.row)-4))
	_, err := s.writer.Write(s.row)
	return spoolFailed(err)
}

func (s *spool) flush() error { return spoolFailed(s.writer.Flush()) }

func (s *spool) close() { _ = s.file.Close() }

func spoolFailed(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return fault.New(fault.StoreError,
		"the rows cannot be held in the temporary folder: %v. Free some space there, or set TMPDIR.", err)
}

type spoolReader struct {
	reader *bufio.Reader
	size   [4]byte
	row    []byte
	cells  []engine.Cell
}

func (s *spool) reader(width int) *spoolReader {
	plain := cipher.StreamReader{S: s.stream(), R: io.NewSectionReader(s.file, 0, s.size)}
	return &spoolReader{reader: bufio.NewReaderSize(plain, spoolBuffer), cells: make([]engine.Cell, width)}
}

// next returns a row that is valid until the next call, or io.EOF.
func (r *spoolReader) next() ([]engine.Cell, error) {
	if _, err := io.ReadFull(r.reader, r.size[:]); err != nil {
		return nil, spoolFailed(err)
	}
	size := int(binary.BigEndian.Uint32(r.size[:]))
	r.row = slices.Grow(r.row[:0], size)[:size]
	if _, err := io.ReadFull(r.reader, r.row); err != nil {
		return nil, spoolFailed(io.ErrUnexpectedEOF)
	}
	rest := r.row
	for i := range r.cells {
		size, length := binary.Uvarint(rest[1:])
		end := 1 + length + int(size)
		r.cells[i], rest = engine.Cell{Kind: engine.Kind(rest[0]), Data: rest[1+length : end : end]}, rest[end:]
	}
	return r.cells, nil
}
