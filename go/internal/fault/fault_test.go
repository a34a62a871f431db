package fault

import (
	"fmt"
	"io"
	"testing"

	"gotest.tools/v3/assert"
)

func TestAnErrorKeepsItsCodeAndLayerWhenItGrows(t *testing.T) {
	t.Parallel()
	first := At(LayerSSHLogin, New(TunnelFailed, "the key was refused."))
	grown := Append(fmt.Errorf("wrapped: %w", first), "Try %s.", "another")
	assert.Error(t, grown, "TUNNEL_FAILED: [SSH login] the key was refused. Try another.")
	assert.Error(t, first, "TUNNEL_FAILED: [SSH login] the key was refused.")
}

func TestAnErrorWithoutACodeIsABugAndStaysRecognisable(t *testing.T) {
	t.Parallel()
	assert.Assert(t, Is(io.EOF, Internal) && !Is(nil, Internal))
	assert.ErrorIs(t, Append(io.EOF, "More."), io.EOF)
}
