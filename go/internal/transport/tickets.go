package transport

import (
	"crypto/rand"
	"sync"
	"time"

	"dsh-dbhub-live/internal/crash"
)

// ticketLife bounds how stale a yes can be. A later answer only brings the question back, as things then stand.
const ticketLife = 10 * time.Minute

// tickets holds, by a random name, each call that awaits an answer.
var tickets sync.Map

type ticket struct {
	// subjects are all that the call has asked about. The last awaits its answer.
	subjects []subject
	expires  time.Time
}

func issueTicket(subjects []subject) (name string) {
	name = rand.Text()
	// Round leaves only the wall clock, which goes on while the machine sleeps and timers do not.
	tickets.Store(name, ticket{subjects, time.Now().Add(ticketLife).Round(0)})
	time.AfterFunc(ticketLife, crash.Guard(func() { tickets.Delete(name) }))
	return name
}

// redeemTicket works once for each ticket.
func redeemTicket(name string) (subjects []subject, ok bool) {
	held, ok := tickets.LoadAndDelete(name)
	if !ok || time.Now().After(held.(ticket).expires) {
		return nil, false
	}
	return held.(ticket).subjects, true
}
