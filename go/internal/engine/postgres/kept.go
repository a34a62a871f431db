package postgres

import (
	"strconv"

	"github.com/jackc/pgx/v5/pgproto3"
)

// Planning our own statements is most of what a small read costs the server, so a session that serves another call
// prepares them. Only their plans are kept: each run reads the catalog anew.

// mostKept bounds the statements that one session prepares.
const mostKept = 64

// kept holds a session's prepared statements.
type kept struct {
	// isDirect means that an earlier read has shown that no pooler shares the server's session.
	isDirect bool
	// isOff means that the user's statements could see them, or drop them.
	isOff bool
	// names are those of the statements that have run, by their SQL, and count those that were ever sent.
	names map[string]string
	count int
}

// name returns what to call a step's statement, and whether the server has it already.
func (k *kept) name(s step) (name string, isPrepared bool) {
	if !s.isKept || !k.isDirect || k.isOff {
		return "", false
	}
	if name, isPrepared = k.names[s.sql]; isPrepared || k.count == mostKept {
		return name, isPrepared
	}
	k.count++
	return keptName(k.count), false
}

func keptName(number int) string { return "dbhub_live_" + strconv.Itoa(number) }

// note remembers a step that has run.
func (k *kept) note(s step) {
	if s.name == "" {
		return
	}
	if k.names == nil {
		k.names = map[string]string{}
	}
	k.names[s.sql] = s.name
}

// drop closes them all with the next pipeline, and prepares no more.
func (k *kept) drop(frontend *pgproto3.Frontend) {
	for ; k.count > 0; k.count-- {
		frontend.SendClose(&pgproto3.Close{ObjectType: 'S', Name: keptName(k.count)})
	}
	k.isOff = true
}
