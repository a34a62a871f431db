package sqlserver

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/microsoft/go-mssqldb/msdsn"
)

// transaction follows a session's outermost transaction, whose beginning and end the server announces with its answers.
// Asking for @@TRANCOUNT between two batches would overwrite the @@ROWCOUNT that the second may read.
type transaction struct {
	open    atomic.Bool
	commits atomic.Int64
}

type transactionKey struct{}

// listen returns the context under which the driver's announcements reach t.
func (t *transaction) listen() context.Context {
	return context.WithValue(context.Background(), transactionKey{}, t)
}

// announcements is the driver's log, which is the only place where it passes them on.
type announcements struct{}

var logAnnouncements = sync.OnceFunc(func() { mssql.SetContextLogger(announcements{}) })

func (announcements) Log(ctx context.Context, _ msdsn.Log, message string) {
	t, listening := ctx.Value(transactionKey{}).(*transaction)
	if !listening {
		return
	}
	switch verb, _, _ := strings.Cut(message, " "); verb {
	case "BEGIN":
		t.open.Store(true)
	case "COMMIT":
		t.commits.Add(1)
		fallthrough
	case "ROLLBACK":
		t.open.Store(false)
	}
}
