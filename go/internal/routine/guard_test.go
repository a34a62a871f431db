package routine

import (
	"context"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/statement"
)

// catalog is a session that has only routines. A look-up of one that is in failures fails.
type catalog struct {
	engine.Conn
	bodies   map[string]statement.Verdict
	failures map[string]error
}

func (c catalog) Routines(_ context.Context, call statement.Routine, _ string) ([]engine.Routine, error) {
	if body, exists := c.bodies[call.Name]; exists {
		return []engine.Routine{{Verdict: body}}, nil
	}
	return nil, c.failures[call.Name]
}

func (catalog) Suspects(context.Context, statement.Verdict) ([]statement.Routine, error) {
	return nil, nil
}

func calling(name string) statement.Verdict {
	return statement.Verdict{Routines: []statement.Routine{{Name: name}}}
}

func TestAReadIsJudgedByAllThatItReaches(t *testing.T) {
	t.Parallel()
	conn := catalog{
		bodies: map[string]statement.Verdict{
			"harmless": {}, "recursive": calling("recursive"),
			"outer": calling("inner"), "inner": {Write: phrase.New("it ends a session")},
		},
		failures: map[string]error{
			"private": fault.New(fault.ExecutionError, "permission denied."),
			"cut_off": fault.New(fault.SourceUnreachable, "the connection was lost."),
		},
	}
	for name, want := range map[string]string{
		"harmless": "", "recursive": "", "built_in": "", "private": "",
		"outer":   "READONLY_VIOLATION: it reaches the routine inner, and it ends a session",
		"cut_off": "SOURCE_UNREACHABLE: the connection was lost.",
	} {
		failed, err := NewGuard(conn).JudgeAhead(t.Context(), []*statement.Statement{{}, {Verdict: calling(name)}})
		if want == "" {
			assert.NilError(t, err, name)
		} else {
			assert.Error(t, err, want)
			assert.Equal(t, failed, 1)
		}
	}
}
