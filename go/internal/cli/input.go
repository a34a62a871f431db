package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dsh-dbhub-live/internal/crash"
	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/door"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/words"
)

// readText reads stdin, up to one byte past the limit so that the caller can tell.
func readText(ctx context.Context, limit int) (string, error) {
	return interruptible(ctx, func() (string, error) {
		decoded := transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop))
		// A dump can be large. A file is read in one piece, and a pipe in pieces that are copied only once.
		var pieces []string
		for rest := int64(limit) + 1; rest > 0; {
			var piece strings.Builder
			size := min(max(sizeOf(os.Stdin)+1, 1<<20), rest)
			piece.Grow(int(size))
			_, err := io.CopyN(&piece, decoded, size)
			if pieces, rest = append(pieces, piece.String()), rest-size; errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return "", err
			}
		}
		return strings.Join(pieces, ""), nil
	})
}

// sizeOf returns 0 for what is not a file.
func sizeOf(file *os.File) int64 {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return 0
}

// visibleLines spells out what a terminal would obey, but for the ends of lines.
func visibleLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = display.Visible(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

// complain prints a failure. A server's message may quote a value.
func complain(text string) {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		text = visibleLines(text)
	}
	fmt.Fprintln(os.Stderr, text)
}

// readSecret reads stdin, with a prompt and without echo if it is a terminal.
func readSecret(ctx context.Context, label string, limit int) (string, error) {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return readText(ctx, limit)
	}
	return prompt(ctx, os.Stdin, door.Field{Label: label, Secret: true})
}

// inModelsShell knows the mark that DSH puts on the shells of its model, some of which run on a terminal.
func inModelsShell() bool { return os.Getenv("DSH_SHELL") == "1" }

// isWatched reports whether a person reads what is written to a file.
func isWatched(file *os.File) bool { return term.IsTerminal(int(file.Fd())) && !inModelsShell() }

// mayReveal reports whether only a person sees the output. An error can quote a value, so stderr must be no file or
// pipe either, though it may be the null device.
func mayReveal() bool {
	info, err := os.Stderr.Stat()
	return isWatched(os.Stdout) && err == nil && info.Mode()&os.ModeCharDevice != 0
}

// askOnTerminal reads the answer from the terminal itself, so that a pipe cannot say yes.
func askOnTerminal(ctx context.Context, question door.Question) (door.Answer, error) {
	device := "/dev/tty"
	if runtime.GOOS == "windows" {
		device = "CONIN$"
	}
	terminal, err := os.OpenFile(device, os.O_RDWR, 0)
	if err != nil {
		return nil, door.ErrNobodyToAsk
	}
	defer terminal.Close()
	if !isWatched(os.Stderr) {
		return nil, door.ErrNobodyToAsk
	}
	if question.Failure != nil {
		complain(words.Person.Say(fault.From(question.Failure)))
	}
	fmt.Fprintln(os.Stderr, words.Person.Say(phrase.Join("\n", question.Remark, question.Text)))

	if len(question.Fields) == 0 {
		answer, _ := prompt(ctx, terminal, door.Field{Label: "Go ahead? [y/N]"})
		if answer = strings.ToLower(answer); answer != "y" && answer != "yes" {
			return nil, door.ErrDeclined
		}
	}
	answer := door.Answer{}
	for _, field := range question.Fields {
		if answer[field.Name], err = prompt(ctx, terminal, field); err != nil {
			return nil, door.ErrDeclined
		}
	}
	return answer, nil
}

// prompt reads one line from a terminal.
func prompt(ctx context.Context, terminal *os.File, field door.Field) (string, error) {
	label := display.Visible(field.Label)
	if !field.Secret {
		if field.Value != "" {
			label += " [" + display.Visible(field.Value) + "]"
		}
		fmt.Fprint(os.Stderr, label, ": ")
		line, err := interruptible(ctx, func() (string, error) { return bufio.NewReader(terminal).ReadString('\n') })
		return strings.TrimSpace(line), err
	}
	descriptor := int(terminal.Fd())
	// Ctrl-C must not leave the echo off.
	if state, err := term.GetState(descriptor); err == nil {
		defer func() { _ = term.Restore(descriptor, state) }()
	}
	fmt.Fprint(os.Stderr, label, " (not shown): ")
	defer fmt.Fprintln(os.Stderr)
	return interruptible(ctx, func() (string, error) {
		secret, err := term.ReadPassword(descriptor)
		return string(secret), err
	})
}

// interruptible stops waiting for a read when ctx ends. The process then exits, so the reader is left behind.
func interruptible(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go crash.Guard(func() {
		var err error
		text, err = read()
		done <- err
	})()
	select {
	case <-ctx.Done():
		return "", fault.New(fault.Cancelled, "interrupted. Nothing was changed.")
	case err := <-done:
		if err != nil {
			return "", fault.New(fault.InvalidInput, "the input cannot be read (%v). Give it on stdin.", err)
		}
		return text, nil
	}
}
