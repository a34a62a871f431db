package config

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestAMissingBlockAndTheKeysOfEarlierVersionsAreFine(t *testing.T) {
	t.Parallel()
	for _, raw := range [][]byte{nil, []byte(`null`), []byte(`{"batchConcurrency": 4, "updateIntervalDays": 1}`)} {
		assert.DeepEqual(t, Parse(raw), Block{})
	}
}

func TestAMistakeIsNamedWithoutItsValue(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]string{
		`["hunter2"]`:                   "it is not a mapping of keys to values.",
		`{"enabeld": "hunter2"}`:        `the key "enabeld" is unknown.`,
		`{"enabled": "hunter2"}`:        "enabled has the wrong type, and must be true or false, without quotes.",
		`{"defaultMaxRows": "hunter2"}`: "defaultMaxRows has the wrong type, and must be a whole number, without quotes.",
		`{"exportDir": ["hunter2"]}`:    "exportDir has the wrong type, and must be text.",
		`{"connections": "hunter2"}`:    "connections has the wrong type, and must be a mapping of names to connections.",
	} {
		assert.Error(t, Parse([]byte(raw)).Problem, "INVALID_INPUT: the plugin's config block: "+want+
			" The database tools are off until the user corrects it.")
	}
}

func TestABadKeyCostsNoOtherAndChoosesNothing(t *testing.T) {
	t.Parallel()
	block := Parse([]byte(`{"announceAccessPolicy": "yes", "defaultMaxRows": 7}`))
	assert.DeepEqual(t, block.SomeSettings, SomeSettings{DefaultMaxRows: new(7)})
}

func TestAScalarKeepsANumberAsItWasWritten(t *testing.T) {
	t.Parallel()
	var got struct{ Password, Port, Host Scalar }
	err := DecodeKeys([]byte(`{"password": 12345678901234567890.10, "port": "5432", "host": ["a"]}`), &got)
	assert.ErrorContains(t, err, "host has the wrong type")
	assert.Equal(t, got.Password+" "+got.Port, Scalar("12345678901234567890.10 5432"))
}
