package transport

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestAnOutlineKeepsOnlyTheTopLevel(t *testing.T) {
	t.Parallel()
	const message = `{"params":{"id":8,"sql":"\"}]\\","list":[{}]},"method":"a{b","id":99}`
	for cut := range len(message) {
		var o outline
		o.add([]byte(message[:cut]))
		o.add([]byte(message[cut:]))
		assert.Equal(t, string(o.text), `{"params":{},"method":"a{b","id":99}`)
	}
}
