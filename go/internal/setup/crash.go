package setup

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/source"
)

const (
	// crashFile is where the shim keeps the stderr of a binary that crashed.
	crashFile      = "crash.log"
	crashLines     = 5
	crashLineBytes = 200
)

// lastCrash describes the crash that the data folder has a record of, if any.
func lastCrash(dir string) phrase.Phrase {
	path := filepath.Join(dir, crashFile)
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return phrase.Phrase{}
	}
	when := info.ModTime().Format(time.DateTime)
	file, err := os.Open(path)
	if err != nil {
		return phrase.New("the program crashed at %s, and its output cannot be read: %v", when, err)
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 64<<10))
	return phrase.New("the program crashed at %s. Its output is in %s, and begins: %s", when, path, firstLines(start))
}

// firstLines makes one line that is safe for a terminal, and for the bug report that it may be pasted into.
func firstLines(output []byte) phrase.Phrase {
	var lines []phrase.Phrase
	for line := range strings.Lines(strings.ToValidUTF8(string(output), "\uFFFD")) {
		switch line = strings.TrimSpace(line); {
		case len(lines) == crashLines:
			return phrase.Join(" | ", append(lines, phrase.Plain("…"))...)
		case source.LooksLikeConnectionString(line):
			lines = append(lines, phrase.New("(a line that may hold a login)"))
		case line != "":
			lines = append(lines, phrase.Plain(display.Visible(display.Shorten(line, crashLineBytes))))
		}
	}
	return phrase.Join(" | ", lines...)
}
