package cli

import (
	"embed"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
)

// The scripts know no command or flag. At each Tab they run completeCommand, with the words typed so far.
//
//go:embed completion
var completionScripts embed.FS

const (
	completeCommand = "__complete"
	// anyFile, as the only answer, has the shell complete a path in its own way.
	anyFile = ":file"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"bash, zsh, fish or powershell."`
}

func (c completionCommand) Run(env) error {
	script, err := completionScripts.ReadFile("completion/" + c.Shell)
	if err == nil {
		_, err = os.Stdout.Write(script)
	}
	return err
}

// complete prints what can stand for the last of the words, one to a line. It dials nothing.
func complete(e env, root *kong.Node, words []string) error {
	if len(words) == 0 {
		return nil
	}
	last := words[len(words)-1]
	if last == `""` { // Windows PowerShell cannot pass an empty argument
		last = ""
	}
	at := readLine(root, words[:len(words)-1])
	prefix := ""
	if name, _, hasValue := strings.Cut(last, "="); hasValue && at.flagNamed(name) != nil {
		at.flag, prefix = at.flagNamed(name), name+"="
	}
	for _, word := range at.candidates(e, last) {
		// A name comes from a project's files too, and must not be able to drive the terminal.
		if word == anyFile || strings.HasPrefix(prefix+word, last) && display.Visible(word) == word {
			fmt.Println(prefix + word)
		}
	}
	return nil
}

// place is where the cursor stands in a command line.
type place struct {
	command *kong.Node
	// arguments counts the command's arguments so far, and flag is set if it waits for its value.
	arguments int
	flag      *kong.Flag
	workspace string
}

func readLine(root *kong.Node, words []string) place {
	at := place{command: root}
	for _, word := range words {
		name, value, hasValue := strings.Cut(word, "=")
		isNamed := func(command *kong.Node) bool { return command.Name == word }
		switch flag := at.flagNamed(name); {
		case at.flag != nil && word == "=": // bash makes a word of it
		case at.flag != nil:
			at.take(at.flag, word)
		case flag != nil && hasValue:
			at.take(flag, value)
		case flag != nil && !flag.IsBool():
			at.flag = flag
		case strings.HasPrefix(word, "--"):
		case slices.ContainsFunc(at.command.Children, isNamed):
			at.command = at.command.Children[slices.IndexFunc(at.command.Children, isNamed)]
		default:
			at.arguments++
		}
	}
	return at
}

func (p *place) take(flag *kong.Flag, value string) {
	if p.flag = nil; flag.Name == "workspace" {
		p.workspace = value
	}
}

func (p place) flags() []*kong.Flag { return slices.Concat(p.command.AllFlags(true)...) }

func (p place) flagNamed(word string) *kong.Flag {
	for _, flag := range p.flags() {
		if word == "--"+flag.Name {
			return flag
		}
	}
	return nil
}

func (p place) candidates(e env, start string) (words []string) {
	switch {
	case p.flag != nil:
		return p.values(e, p.flag.Value, start)
	case strings.HasPrefix(start, "-"):
		for _, flag := range p.flags() {
			if words = append(words, "--"+flag.Name); flag.Tag.Negatable != "" {
				words = append(words, "--no-"+flag.Name)
			}
		}
	case p.arguments < len(p.command.Positional):
		return p.values(e, p.command.Positional[p.arguments], start)
	case p.arguments == 0:
		for _, command := range p.command.Leaves(true) {
			words = append(words, command.Name)
		}
	}
	return words
}

// values goes by a value's choices if it has any, and otherwise by what the help calls it.
func (p place) values(e env, value *kong.Value, start string) []string {
	if value.Enum != "" {
		return slices.DeleteFunc(value.EnumSlice(), func(choice string) bool { return choice == "" })
	}
	switch {
	case value.Name == "source", value.Tag.PlaceHolder == "SOURCE":
		return p.connections(e, start)
	case value.Name == "file", value.Tag.PlaceHolder == "FILE", value.Tag.PlaceHolder == "DIR":
		return []string{anyFile}
	}
	return nil
}

// connections gives the workspace's own names. Handles are longer, and are offered once no name fits.
func (p place) connections(e env, start string) []string {
	if workspace, err := door.CanonicalWorkspace(p.workspace); err == nil {
		e.caller.Workspace = workspace
	}
	sources, _, _ := e.app.Registry.Sources(e.ctx, e.caller)
	var names, handles []string
	for _, s := range sources {
		if handles = append(handles, s.Handle); s.Workspace == e.caller.Workspace && strings.HasPrefix(s.Env, start) {
			names = append(names, s.Env)
		}
	}
	if names == nil {
		return handles
	}
	return names
}
