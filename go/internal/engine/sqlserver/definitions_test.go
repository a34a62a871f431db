package sqlserver

import (
	"context"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/statement"
)

// catalogReader keeps the statement that a look-up would send.
type catalogReader struct {
	*conn
	sent *statement.Statement
}

func (*catalogReader) Dialect() *statement.Dialect { return Dialect() }

func (r *catalogReader) Read(_ context.Context, st *statement.Statement, _ engine.Sink) error {
	r.sent = st
	return nil
}

func TestViewsAreFollowedInOneBatch(t *testing.T) {
	t.Parallel()
	reader, wanted := &catalogReader{conn: &conn{}}, engine.Wanted{Tables: []engine.Name{{Name: "people"}}}
	assert.NilError(t, engine.Lookup(t.Context(), reader, "reached_definitions", wanted.Params(), &engine.Table{}))
	assert.Assert(t, reader.sent.IsLast())
	assert.Equal(t, strings.Count(reader.sent.SQL, "IN (SELECT name FROM @reached)"), 2)
	assert.Equal(t, reader.sent.Args[0], "people")
	assert.Assert(t, !strings.Contains(reader.sent.SQL, ":tables"))
}
