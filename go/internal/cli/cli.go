// Package cli is the user's door: the commands of dbhub-live.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"dsh-dbhub-live/internal/app"
	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
	"dsh-dbhub-live/internal/words"
)

type commands struct {
	Workspace string `help:"The project folder. By default, the current one." placeholder:"DIR" type:"existingdir"`

	Version kong.VersionFlag `help:"Print the version."`

	Add        addCommand        `cmd:"" help:"Test and save a connection, read from stdin, and print its handle."`
	List       listCommand       `cmd:"" help:"List the connections of every workspace."`
	Set        setCommand        `cmd:"" help:"Change a connection's access, masks or timeouts."`
	Rename     renameCommand     `cmd:"" help:"Rename a connection, and print its new handle."`
	Copy       copyCommand       `cmd:"" help:"Copy a connection into this workspace, and print the copy's handle."`
	Remove     removeCommand     `cmd:"" help:"Delete a connection."`
	Test       testCommand       `cmd:"" help:"Check that a connection works."`
	Scan       scanCommand       `cmd:"" help:"Find connections in the project's files."`
	SQL        sqlCommand        `cmd:"" name:"sql" help:"Run SQL, under the same rules as the model."`
	Search     searchCommand     `cmd:"" help:"Show tables and other objects, find a value, or see why a server is slow."`
	Import     importCommand     `cmd:"" help:"Load a file into a table."`
	Changes    changesCommand    `cmd:"" help:"List the writes that can be undone, newest first."`
	Undo       undoCommand       `cmd:"" help:"Take a write back."`
	Audit      auditCommand      `cmd:"" help:"Show the audit log, newest first."`
	Settings   settingsCommand   `cmd:"" help:"Show or change the plugin's settings."`
	Doctor     doctorCommand     `cmd:"" help:"Check the data folder, and finish an upgrade."`
	Completion completionCommand `cmd:"" help:"Print the script that makes a shell complete commands and connections."`
	MCP        mcpCommand        `cmd:"" name:"mcp" help:"Serve the four tools to an MCP client on stdio."`
	Page       pageCommand       `cmd:"" hidden:""`
}

// Servers are the other doors, which two of the commands open on stdio.
type Servers struct {
	MCP, Page func(ctx context.Context, a *app.App, workspace string) error
}

// env is what every command works with.
type env struct {
	ctx     context.Context
	app     *app.App
	caller  door.Caller
	servers Servers
}

// Run runs the command line and returns the exit status.
func Run(ctx context.Context, version string, servers Servers, args []string) int {
	// A reader that has had enough, as head has, must not kill us before the query is stopped and logged.
	signal.Ignore(syscall.SIGPIPE)
	var notes []phrase.Phrase
	defer func() { warn(notes) }()
	err := run(ctx, version, servers, args, &notes)
	if err == nil {
		return 0
	}
	if errors.Is(err, errReported) || errors.Is(err, syscall.EPIPE) {
		return 1
	}
	if failed, is := errors.AsType[*os.PathError](err); is && failed.Path == os.Stdout.Name() {
		err = fault.New(fault.ExportFailed, "%v. The output is incomplete.", err)
	}
	complain(words.Person.Say(fault.From(err)))
	return 1
}

// maxResultBytes bounds the memory of a result that is held before it is printed.
const maxResultBytes = 32 << 20

// errReported fails a command whose output has said why.
var errReported = errors.New("reported")

func newParser(line *commands, version string) (*kong.Kong, error) {
	return kong.New(line, kong.Name("dbhub-live"), kong.Vars{"version": version}, kong.Help(printHelp),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Description("Lets a model query your databases without being given a password."))
}

// parse fills in the line, and returns the command that it names.
func parse(line *commands, version string, args []string) (func(env) error, error) {
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	// The shim starts one of these two for each call, and building the parser would be a quarter of that call's time.
	case slices.Equal(args, []string{"mcp"}):
		return line.MCP.Run, nil
	case slices.Equal(args, []string{"page"}):
		return line.Page.Run, nil
	}
	parser, err := newParser(line, version)
	if err != nil {
		return nil, err
	}
	if args[0] == completeCommand { // its arguments are an unfinished line, which the parser would refuse
		return func(e env) error { return complete(e, parser.Model.Node, args[1:]) }, nil
	}
	command, err := parser.Parse(withCommentsAsText(args))
	if err != nil {
		return nil, usageError(err)
	}
	return func(e env) error { return command.Run(e) }, nil
}

// withCommentsAsText keeps SQL that starts with a comment from being taken for a flag. Of the flags, only
// --params can have a line break.
func withCommentsAsText(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if strings.HasPrefix(arg, "--") && strings.Contains(arg, "\n") && !strings.HasPrefix(arg, "--params=") {
			args[i] = " " + arg
		}
	}
	return args
}

func run(ctx context.Context, version string, servers Servers, args []string, notes *[]phrase.Phrase) error {
	var line commands
	command, err := parse(&line, version, args)
	if err != nil {
		return err
	}
	dir, err := store.DefaultDir()
	if err != nil {
		return err
	}
	workspace, err := door.CanonicalWorkspace(line.Workspace)
	if err != nil {
		return fault.New(fault.InvalidInput, "the current folder is gone (%v). Pass --workspace.", err)
	}
	caller := door.Caller{Workspace: workspace, Origin: door.CLIOrigin, Prompt: askOnTerminal, Host: door.OwnProcess{}}
	caller.MaxBytes = maxResultBytes
	// Notes follow the output, and an error's code stays the first word on stderr.
	caller.Note = func(note phrase.Phrase) { *notes = append(*notes, note) }
	a := app.New(dir, version)
	defer a.Close()
	return command(env{ctx: ctx, app: a, caller: caller, servers: servers})
}

func usageError(err error) error {
	// The parser's message would repeat the argument, password and all.
	if source.LooksLikeConnectionString(err.Error()) {
		return source.ErrNotAName
	}
	message := strings.Replace(err.Error(), `one of "",`, "one of ", 1) // the empty choice only marks a flag as optional
	command := "dbhub-live"
	if failed, is := errors.AsType[*kong.ParseError](err); is && failed.Context.Selected() != nil {
		command += " " + failed.Context.Selected().Name
	}
	return fault.New(fault.InvalidInput, "%v. See %s --help.", message, command)
}

type mcpCommand struct{}

func (mcpCommand) Run(e env) error { return e.servers.MCP(e.ctx, e.app, e.caller.Workspace) }

// pageCommand is what the shim runs for the plugin's page.
type pageCommand struct{}

// Run refuses the model's shell, since the page's door reveals masked values and loosens connections.
func (pageCommand) Run(e env) error {
	if inModelsShell() {
		return fault.New(fault.InvalidInput, "this command serves the plugin's page, and is not for the model's shell.")
	}
	return e.servers.Page(e.ctx, e.app, e.caller.Workspace)
}

// output is the flag of the commands that programs call too.
type output struct {
	JSON bool `help:"Print JSON." name:"json"`
}

// print writes the value as JSON if that was asked for, and otherwise the text.
func (o output) print(value any, text string) error {
	if o.JSON {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	_, err := fmt.Println(text)
	return err
}

// warn prints notes where they do not disturb a program that reads the output.
func warn(notes []phrase.Phrase) {
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, "note:", display.Visible(words.Person.Say(note)))
	}
}
