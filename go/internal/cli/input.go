package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/hub"
)

// readText reads stdin, up to one byte past the limit so that the caller can tell.
func readText(ctx context.Context, limit int) (string, error) {
	return interruptible(ctx, func() (string, error) {
		text, err := io.ReadAll(io.LimitReader(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
		return string(text), err
	})
}

// readSecret reads stdin, with a prompt and without echo if it is a terminal.
func readSecret(ctx context.Context, prompt string, limit int) (string, error) {
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		return readText(ctx, limit)
	}
	// Ctrl-C must not leave the echo off.
	defer func() { _ = term.Restore(terminal, state) }()
	fmt.Fprint(os.Stderr, prompt)
	defer fmt.Fprintln(os.Stderr)
	return interruptible(ctx, func() (string, error) {
		secret, err := term.ReadPassword(terminal)
		return string(secret), err
	})
}

// askOnTerminal reads the answer from the terminal itself, so that a pipe cannot say yes.
func askOnTerminal(ctx context.Context, question hub.Question) error {
	device := "/dev/tty"
	if runtime.GOOS == "windows" {
		device = "CONIN$"
	}
	terminal, err := os.Open(device)
	if err != nil {
		return hub.ErrNobodyToAsk
	}
	defer terminal.Close()
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return hub.ErrNobodyToAsk
	}
	fmt.Fprintf(os.Stderr, "%s\nGo ahead? [y/N] ", question.Text)
	answer, _ := interruptible(ctx, func() (string, error) { return bufio.NewReader(terminal).ReadString('\n') })
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return hub.ErrDeclined
	}
	return nil
}

// interruptible stops waiting for a read when ctx ends. The process then exits, so the reader is left behind.
func interruptible(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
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
