package door

import (
	"context"
	"io"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
)

func TestOnlyAnAnswerInTimeIsAYes(t *testing.T) {
	t.Parallel()
	confirm := func(ctx context.Context, answer error) error {
		caller := Caller{Prompt: func(context.Context, Question) (Answer, error) { return nil, answer }}
		return caller.Confirm(ctx, "test", phrase.New("Go on?"), phrase.New("going on"))
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	assert.NilError(t, confirm(t.Context(), nil))
	assert.Assert(t, fault.Is(confirm(cancelled, nil), fault.Cancelled))
	assert.Assert(t, fault.Is(confirm(t.Context(), ErrDeclined), fault.ApprovalDenied))
	assert.Assert(t, fault.Is(confirm(t.Context(), io.EOF), fault.ApprovalUnavailable))
	assert.ErrorIs(t, confirm(t.Context(), ErrAnswerLater), ErrAnswerLater)
}

func TestNamesStayTextInACommand(t *testing.T) {
	t.Parallel()
	assert.Equal(t, AddCommand("/my shop", "-it's $(x)", "--replace"),
		`npx dsh-dbhub-live add --workspace '/my shop' --replace -- '-it'\''s $(x)'`)
}

func TestWhatMayBeAPasswordIsNotNamedAsAVariable(t *testing.T) {
	t.Parallel()
	assert.ErrorContains(t, ErrVariableMissing("DB_PASS"), "DB_PASS")
	assert.Assert(t, !strings.Contains(ErrVariableMissing("hunter2").Error(), "hunter2"))
}
