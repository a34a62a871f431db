// Package cli is the user's door: the commands of dbhub-live.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"text/tabwriter"

	"github.com/alecthomas/kong"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/hub"
	"dsh-dbhub-live/internal/mcpserver"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/store"
)

type commands struct {
	Workspace string           `help:"The project folder. By default, the current one." placeholder:"DIR" type:"existingdir"`
	Version   kong.VersionFlag `help:"Print the version."`

	Add      addCommand      `cmd:"" help:"Test and save a connection, read from stdin, and print its handle."`
	List     listCommand     `cmd:"" help:"List the connections of every workspace."`
	Set      setCommand      `cmd:"" help:"Change a connection's access or timeouts."`
	Rename   renameCommand   `cmd:"" help:"Rename a connection, and print its new handle."`
	Copy     copyCommand     `cmd:"" help:"Copy a connection into this workspace, and print the copy's handle."`
	Remove   removeCommand   `cmd:"" help:"Delete a connection."`
	Test     testCommand     `cmd:"" help:"Check that a connection works."`
	Scan     scanCommand     `cmd:"" help:"Find connections in the project's files."`
	SQL      sqlCommand      `cmd:"" name:"sql" help:"Run SQL, under the same rules as the model."`
	Audit    auditCommand    `cmd:"" help:"Show the audit log, newest first."`
	Settings settingsCommand `cmd:"" help:"Show or change the plugin's settings."`
	Doctor   doctorCommand   `cmd:"" help:"Check the data folder, and finish an upgrade."`
	MCP      mcpCommand      `cmd:"" name:"mcp" help:"Serve the four tools to an MCP client on stdio."`
	Page     pageCommand     `cmd:"" hidden:""`
}

// env is what every command works with.
type env struct {
	ctx     context.Context
	hub     *hub.Hub
	caller  hub.Caller
	version string
}

// Run runs the command line and returns the exit status.
func Run(ctx context.Context, version string, args []string) int {
	var notes []string
	defer func() { warn(notes) }()
	err := run(ctx, version, args, &notes)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, fault.From(err))
	}
	return 1
}

// errReported fails a command whose output has said why.
var errReported = errors.New("reported")

func run(ctx context.Context, version string, args []string, notes *[]string) error {
	var line commands
	parser, err := kong.New(&line, kong.Name("dbhub-live"), kong.Vars{"version": version},
		kong.Description("Lets a model query your databases without being given a password."))
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		return usageError(err)
	}
	dir, err := store.DefaultDir()
	if err != nil {
		return err
	}
	workspace, err := hub.CanonicalWorkspace(line.Workspace)
	if err != nil {
		return fault.New(fault.InvalidInput, "the current folder is gone (%v). Pass --workspace.", err)
	}
	caller := hub.Caller{Workspace: workspace, Origin: hub.CLIOrigin, Ask: askOnTerminal, Host: hub.OwnProcess{}}
	// Notes follow the output, and an error's code stays the first word on stderr.
	caller.Note = func(sentence string) { *notes = append(*notes, sentence) }
	h := hub.New(dir)
	defer h.Close()
	return command.Run(env{ctx: ctx, hub: h, caller: caller, version: version})
}

func usageError(err error) error {
	// The parser's message would repeat the argument, password and all.
	if source.LooksLikeConnectionString(err.Error()) {
		return source.ErrNotAName
	}
	return fault.New(fault.InvalidInput, "%v. See dbhub-live --help.", err)
}

type mcpCommand struct{}

func (mcpCommand) Run(e env) error {
	tools, err := mcpserver.Tools(e.hub)
	if err != nil {
		return err
	}
	return e.serve(tools)
}

func (e env) serve(operations []mcpserver.Operation) error {
	// A client that has gone must not kill us in mid-write: other queries still need stopping.
	signal.Ignore(syscall.SIGPIPE)
	server := mcpserver.Server{
		Operations: operations, Workspace: e.caller.Workspace, Version: e.version, Reject: e.hub.Reject,
	}
	return server.Serve(e.ctx, os.Stdin, os.Stdout)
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
func warn(notes []string) {
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, "note:", display.Visible(note))
	}
}

// table aligns rows of cells.
func table(rows [][]string) string {
	var text strings.Builder
	writer := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = display.Visible(cell)
		}
		fmt.Fprintln(writer, strings.Join(row, "\t"))
	}
	_ = writer.Flush()
	return strings.TrimSuffix(text.String(), "\n")
}
