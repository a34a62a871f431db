package cli

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// allExamples has a paragraph for each command, which starts with its name in brackets.
//
//go:embed examples.txt
var allExamples string

// printHelp ends the parser's help with the command's examples.
func printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	if err := kong.DefaultHelpPrinter(options, ctx); err != nil {
		return err
	}
	command := ctx.Selected()
	if command == nil {
		command = ctx.Model.Node
	}
	text := "\nExamples:\n"
	for line := range strings.Lines(examplesOf(command.Name)) {
		text += "  " + line
	}
	_, err := fmt.Fprintln(ctx.Stdout, text)
	return err
}

func examplesOf(command string) string {
	_, rest, _ := strings.Cut(allExamples, "["+command+"]\n")
	examples, _, _ := strings.Cut(rest, "\n\n")
	return strings.TrimSpace(examples)
}
