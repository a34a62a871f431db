// Package hub holds the use cases behind both doors, and the rule on who may write.
package hub

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"dsh-dbhub-live/internal/audit"
	"dsh-dbhub-live/internal/store"
)

// Hub works on one data folder. All that it keeps is idle sessions, until Close.
type Hub struct {
	store store.Store
	audit audit.Log
	pool  pool
	// nothingToImport spares later calls the look for an earlier version's files.
	nothingToImport atomic.Bool
}

// New returns a hub for a data folder.
func New(dir string) *Hub {
	return &Hub{store: store.Store{Dir: dir}, audit: audit.Log{Dir: dir}}
}

// Caller is who asks, and from where.
type Caller struct {
	// Workspace is a result of CanonicalWorkspace. Title is DSH's name for it, if known.
	Workspace, Title string
	// Workspaces are the folders of all DSH's workspaces, if known.
	Workspaces []string
	// Origin is the way in, for the audit log.
	Origin string
	Mode   Mode
	// Config is the plugin's config block in DSH.
	Config Config
	// Ask puts a question to the user. Without an answer it fails with ErrDeclined, ErrNobodyToAsk or ErrAnswerLater.
	Ask func(context.Context, Question) (Answer, error)
	// Progress, if set, hears how many rows a long export has written.
	Progress func(rows int64)
	// KeepWarm, if set, hears that the process should stay for so long, since the source's session is worth keeping.
	KeepWarm func(time.Duration)
	// Note, if set, hears what the caller should be told beside the call's result or its error.
	Note func(sentence string)
	// Host gives the secrets that are kept outside the store.
	Host Host
}

func (c Caller) note(sentences ...string) {
	for _, sentence := range sentences {
		if c.Note != nil {
			c.Note(sentence)
		}
	}
}

// Host is the program that runs us. Its look-ups give the empty string for a name that is not set.
type Host interface {
	Variable(ctx context.Context, name string) string
	// Credential and ForgetCredential fail where there is no DSH credential service.
	Credential(ctx context.Context, name string) (string, error)
	ForgetCredential(ctx context.Context, name string) error
}

// OwnProcess is the Host outside DSH.
type OwnProcess struct{}

// Variable implements Host.
func (OwnProcess) Variable(_ context.Context, name string) string { return os.Getenv(name) }

// Credential implements Host.
func (OwnProcess) Credential(context.Context, string) (string, error) {
	return "", errors.ErrUnsupported
}

// ForgetCredential implements Host.
func (OwnProcess) ForgetCredential(context.Context, string) error { return errors.ErrUnsupported }

// CanonicalWorkspace gives a folder one spelling, the real path, as DSH's registry does.
func CanonicalWorkspace(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved, nil
	}
	return dir, err
}
