package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/export"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/query"
	"dsh-dbhub-live/internal/render"
	"dsh-dbhub-live/internal/result"
	"dsh-dbhub-live/internal/words"
)

// format is how rows are printed: table, csv or json. The empty one depends on who reads them.
type format string

// isData reports whether stdout holds the rows alone. All else then goes to stderr.
func (f format) isData() bool { return f == format(export.CSV) || f == format(export.JSON) }

// execute runs a request, and prints its reply in the default format.
func execute(e env, request query.Request) error { return format("").execute(e, request) }

func (f format) execute(e env, request query.Request) error {
	if f.isData() {
		return f.executeForData(e, request)
	}
	res, err := withProgress(e, request)
	if err != nil {
		return report(f.layout(), res, err)
	}
	if err = f.layout().Print(os.Stdout, res, words.Person); err != nil && res.Outcome != nil {
		e.caller.Note(phrase.New("Outcome: %s.", res.Outcome)) // or the failure would invite running the write again
	}
	return err
}

// report prints a failure, with the results that came before it.
func report(layout render.Layout, res result.Result, err error) error {
	text, _ := layout.Reply(res, err, words.Person)
	complain(text)
	return errReported
}

func (f format) layout() render.Layout {
	switch {
	case f == "table":
		return tables(widestTable)
	case !isWatched(os.Stdout):
		return render.Lines
	}
	width, _, _ := term.GetSize(int(os.Stdout.Fd()))
	return tables(cmp.Or(max(width, 0), widestTable))
}

// executeForData streams a read, so that it takes no more memory for more rows. With a row limit, and for a write,
// the rows are printed once the call has ended.
func (f format) executeForData(e env, request query.Request) error {
	out := dataWriter{isTerminal: term.IsTerminal(int(os.Stdout.Fd()))}
	info, _ := os.Stdout.Stat()
	output := export.Output{Writer: out, Format: export.Format(f), IsFile: info != nil && info.Mode().IsRegular()}
	if request.MaxRows == nil || *request.MaxRows == 0 {
		request.Output, request.MaxRows = &output, new(0)
	}
	run := withProgress
	if out.isTerminal { // the rows are their own progress
		run = func(e env, request query.Request) (result.Result, error) {
			return e.app.Queries.Execute(e.ctx, e.caller, request)
		}
	}
	res, err := run(e, request)
	if errors.Is(err, query.ErrReaderLeft) {
		return errReported
	} else if err != nil {
		return report(tables(widestTable), res, err)
	}
	if res.Kind != result.Streamed {
		var inexact []engine.Notice
		inexact, err = printSets(output, res, request.SQL)
		res.Notices = append(res.Notices, inexact...)
	}
	text, _ := render.Layout(closingUnlessWhole).Reply(res, nil, words.Person)
	if _, remarks, _ := strings.Cut(text, "\n"); remarks != "" { // the first line names the connection
		fmt.Fprintln(os.Stderr, remarks)
	}
	return err
}

func printSets(output export.Output, res result.Result, sql string) ([]engine.Notice, error) {
	stream := export.NewStream(output, res.Source.Handle)
	if len(res.Sets) == 1 { // a result does not say which of several statements a set is from
		stream.SQL = strings.TrimSpace(sql)
	}
	for _, set := range res.Sets {
		if set.Columns == nil {
			continue
		}
		stream.Columns(set.Columns)
		cells := make([]engine.Cell, len(set.Columns))
		for _, row := range set.Rows {
			for i, cell := range row {
				cells[i] = render.Decode(cell)
			}
			stream.Row(cells)
		}
		stream.Done(set.Affected)
	}
	return stream.Finish()
}

// closingUnlessWhole is the layout of a set whose rows have been printed elsewhere.
func closingUnlessWhole(out *bufio.Writer, set result.Set, r result.Result) {
	if set.Cut != result.Whole || set.CutCells() > 0 || set.Affected >= 0 {
		writeClosing(out, set, r)
	}
}

// dataWriter writes whole rows to stdout. A terminal would obey the control characters in them, so it gets those
// spelled out.
type dataWriter struct{ isTerminal bool }

func (w dataWriter) Write(rows []byte) (int, error) {
	shown := rows
	if w.isTerminal {
		shown = []byte(visibleLines(string(rows)))
	}
	_, err := os.Stdout.Write(shown)
	return len(rows), err
}
