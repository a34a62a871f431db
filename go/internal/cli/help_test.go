package cli

import (
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestEveryCommandHasExamplesThatTheParserTakes(t *testing.T) {
	newShell(t).write("customers.csv", "")
	call, word := regexp.MustCompile(`(?m)^[^#\n]*?dbhub-live ((?:'[^']*'|"[^"]*"|[^|<>)\n])*)`),
		regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
	parser, err := newParser(&commands{}, "")
	assert.NilError(t, err)
	for _, command := range append(parser.Model.Leaves(true), parser.Model.Node) {
		examples := examplesOf(command.Name)
		assert.Check(t, strings.Contains(examples, command.Name), "%s has no example", command.Name)
		for _, found := range call.FindAllStringSubmatch(examples, -1) {
			_, err := parse(&commands{}, "", word.FindAllString(found[1], -1))
			assert.Check(t, err, found[0])
		}
	}
}
