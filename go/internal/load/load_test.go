package load

import (
	"bytes"
	"io"
	"reflect"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
)

func TestAStandInIsFoundAnywhereInACell(t *testing.T) {
	t.Parallel()
	for text, holds := range map[string]bool{
		"[masked:0123456789]": true, "MASKED:0123456789": true, `10:30 {"a": "masked: [masked:abcdefabcd]"}`: true,
		"": false, "2024-01-31 10:30:00": false, "masked:": false, "masked:0123": false,
	} {
		assert.Equal(t, holdsStandIn(engine.Cell{Kind: engine.Text, Data: []byte(text)}), holds, text)
	}
}

func TestASpoolGivesItsRowsBackAndShowsNoneOnDisk(t *testing.T) {
	t.Parallel()
	s, err := newSpool()
	assert.NilError(t, err)
	defer s.close()
	rows := [][]engine.Cell{
		{{Kind: engine.Text, Data: []byte("hunter2")}, {Kind: engine.Null, Data: []byte{}}},
		{{Kind: engine.Text, Data: []byte{}}, {Kind: engine.Binary, Data: bytes.Repeat([]byte("hunter2"), spoolBuffer)}},
	}
	for _, row := range rows {
		assert.NilError(t, s.write(row))
	}
	assert.NilError(t, s.flush())
	for range 2 {
		reader := s.reader(2)
		for _, want := range rows {
			got, err := reader.next()
			assert.NilError(t, err)
			assert.Assert(t, reflect.DeepEqual(got, want))
		}
		_, err = reader.next()
		assert.ErrorIs(t, err, io.EOF)
	}
	stored, err := io.ReadAll(io.NewSectionReader(s.file, 0, s.size))
	assert.NilError(t, err)
	assert.Assert(t, len(stored) > spoolBuffer && !bytes.Contains(stored, []byte("hunter2")))
}
