// Package hub holds the use cases behind both doors, and the rule on who may write.
package hub

import (
	"context"
	"errors"
	"path/filepath"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/store"
)

// Hub works on one data folder. It keeps no state of its own.
type Hub struct {
	store store.Store
	audit audit.Log
}

// New returns a hub for a data folder.
func New(dir string) *Hub {
	return &Hub{store: store.Store{Dir: dir}, audit: audit.Log{Dir: dir}}
}

// Caller is who asks, and from where.
type Caller struct {
	// Workspace is a result of CanonicalWorkspace. Title is DSH's name for it, if known.
	Workspace, Title string
	// Origin is the way in, for the audit log.
	Origin string
	Mode   Mode
	// Ask puts a question to the user. It returns nil for yes, or ErrDeclined, ErrNobodyToAsk or ErrAnswerLater.
	Ask func(context.Context, Question) error
}

// Mode is DSH's permission mode. Any other value is the default mode.
type Mode string

// The modes that differ from the default.
const (
	ModeReadOnly   Mode = "read-only"
	ModeFullAccess Mode = "danger-full-access"
)

// Question needs a yes or a no.
type Question struct {
	Text string
	// Subject is what a yes agrees to. Unlike Text, it is the same whenever the same call is made.
	Subject string
}

// The answers other than yes.
var (
	ErrDeclined    = errors.New("the user declined")
	ErrNobodyToAsk = errors.New("there is nobody to ask")
	// ErrAnswerLater ends the call without a trace, for a client that will repeat it with the answer.
	ErrAnswerLater = errors.New("the answer comes with the next call")
)

// CanonicalWorkspace gives a folder one spelling, the real path, as DSH's registry does.
func CanonicalWorkspace(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved, nil
	}
	return dir, err
}
