package tabular

import (
	"bufio"
	"os"

	"dsh-dbhub-live/internal/tempfile"
)

const spillAfter = 4 << 20

// spill is bytes that are written once and then read at random. Those past the first few megabytes lie in a file.
type spill struct {
	memory []byte
	file   *os.File
	writer *bufio.Writer
	size   int64
}

// add keeps the data in one piece, either in memory or in the file.
func (s *spill) add(data []byte) (err error) {
	s.size += int64(len(data))
	if s.size <= spillAfter {
		s.memory = append(s.memory, data...)
		return nil
	}
	if s.file == nil {
		if s.file, err = tempfile.New(); err != nil {
			return err
		}
		s.writer = bufio.NewWriter(s.file)
	}
	_, err = s.writer.Write(data)
	return err
}

// read fills the buffer with one of the pieces.
func (s *spill) read(buffer []byte, offset int64) error {
	if offset < int64(len(s.memory)) || len(buffer) == 0 {
		copy(buffer, s.memory[min(offset, int64(len(s.memory))):])
		return nil
	}
	if err := s.writer.Flush(); err != nil {
		return err
	}
	_, err := s.file.ReadAt(buffer, offset-int64(len(s.memory)))
	return err
}

func (s *spill) close() {
	if s.file != nil {
		_ = s.file.Close()
	}
	*s = spill{}
}
