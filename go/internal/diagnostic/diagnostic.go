// Package diagnostic sets up the log that helps to find a fault in the program itself.
//
// Any package writes to it with slog.Debug. People attach this log to bug reports, so a line holds only names of
// ours, codes, counts and times: never a secret, an account name, SQL, a parameter, a row or the text of an error.
package diagnostic

import (
	"io"
	"log"
	"log/slog"
	"os"

	"dsh-dbhub-live/internal/fault"
)

// Variable names the file to append to. It has no DSH_ prefix, because DSH strips those from a child's environment.
const Variable = "DBHUB_LIVE_LOG"

// Start sets the default logger, which discards everything unless Variable names a file that can be written.
func Start() error {
	handler, err := open(os.Getenv(Variable))
	slog.SetDefault(slog.New(handler))
	// SetDefault also routes package log to the handler, and we cannot vouch for what libraries print there.
	log.SetOutput(io.Discard)
	return err
}

func open(path string) (slog.Handler, error) {
	if path == "" {
		return slog.DiscardHandler, nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return slog.DiscardHandler, fault.New(fault.InvalidInput,
			"there is no diagnostic log: %v. Set %s to a file that can be written.", err, Variable)
	}
	// The file may be older than we are. A terminal or a pipe is left alone.
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		_ = file.Chmod(0o600)
	}
	// Under DSH each call is a process, and they all share the file.
	process := []slog.Attr{slog.Int("pid", os.Getpid())}
	return slog.NewTextHandler(file, &slog.HandlerOptions{Level: slog.LevelDebug}).WithAttrs(process), nil
}
