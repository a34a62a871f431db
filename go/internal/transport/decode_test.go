package transport

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/golden"
)

func TestArgumentsAreReadStrictly(t *testing.T) {
	t.Parallel()
	var transcript strings.Builder
	for _, arguments := range []string{
		``, `{"name":"a","rows":2,"all":true}`, `{"name":1}`, `{"rows":1.5}`, `{"all":"yes"}`, `{"title":"a"}`,
		`{"password":"hunter2"}`, `["a"]`,
	} {
		var request struct {
			Name string `json:"name"`
			Rows int    `json:"rows"`
			All  bool   `json:"all"`
		}
		err := Call{Arguments: []byte(arguments)}.Decode(&request)
		fmt.Fprintf(&transcript, "> %s\n%+v %v\n", arguments, request, err)
	}
	golden.Assert(t, transcript.String(), "decode.golden")
}
