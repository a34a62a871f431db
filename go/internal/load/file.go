package load

import (
	"context"
	"path/filepath"

	"dsh-dbhub-live/internal/display"
	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/tabular"
)

// File is an Input whose rows are a file's.
type File struct{ *tabular.File }

func (f File) open(ctx context.Context, target tabular.Target) (rows, *tabular.Mapping, error) {
	pass, err := f.Rows(ctx, target)
	if err != nil {
		return nil, nil, err
	}
	return pass, pass.Mapping, nil
}

func (File) isWhole() bool { return true }

func (File) place(line int) phrase.Phrase { return phrase.New("line %d", line) }

func (f File) origin() phrase.Phrase {
	return phrase.New("They come from the file %s.", display.Visible(filepath.Base(f.Path)))
}

func (f File) fingerprint() string { return f.Expect }

func (File) mask(_ string, value engine.Cell) (engine.Cell, bool) { return value, false }
