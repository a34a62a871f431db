package discover

import (
	"path"
	"strings"

	"dsh-dbhub-live/internal/source"
)

const (
	sqliteHeader = "SQLite format 3\x00"
	// maxGuesses is how many files of other names are opened. The walk brings the likeliest first.
	maxGuesses = 2000
)

// headerCheck knows SQLite files by their first bytes, since they may have any name.
type headerCheck struct{ guesses int }

func (h *headerCheck) specs(p *project, file string) []spec {
	if !isListed(".db .db3 .s3db .sqlite .sqlite3", strings.ToLower(path.Ext(file))) {
		if h.guesses++; h.guesses > maxGuesses {
			return nil
		}
	}
	if header, _ := p.head(file, int64(len(sqliteHeader))); string(header) != sqliteHeader {
		return nil
	}
	// With ./ a folder named ~ is not taken for the home folder.
	fields := source.Fields{Engine: string(source.SQLite), Database: "./" + file}
	return []spec{{file: file, rank: looseFile, fields: fields}}
}
