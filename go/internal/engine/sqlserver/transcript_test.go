package sqlserver

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
)

var account = source.Login{User: "app", Password: "p;a=ss 密码"}

// transcript is a Sink that keeps a line for each call.
type transcript struct {
	limit, rows int
	lines       []string
	lastCell    engine.Cell
	lastColumns []engine.Column
}

func (s *transcript) MaxRows() int { return s.limit }

func (s *transcript) Columns(columns []engine.Column) {
	names := engine.Names(columns)
	s.rows, s.lastColumns = 0, columns
	s.lines = append(s.lines, "columns "+strings.Join(names, ","))
}

func (s *transcript) Row(cells []engine.Cell) bool {
	if s.rows++; s.limit > 0 && s.rows > s.limit {
		s.lines = append(s.lines, "full")
		return false
	}
	s.lastCell = engine.Cell{Kind: cells[0].Kind, Data: slices.Clone(cells[0].Data)}
	s.lines = append(s.lines, "row "+string(cells[0].Data))
	return true
}

func (s *transcript) Done(affected int64) {
	s.lines = append(s.lines, fmt.Sprint("done ", affected))
}

func (s *transcript) Inserted(id string) { s.lines = append(s.lines, "inserted "+id) }

func (s *transcript) Notice(notice engine.Notice) {
	s.lines = append(s.lines, "notice "+notice.Text.String())
}

// session opens the engine on a responder with this script.
func session(t *testing.T, script map[string]answer) (engine.Conn, *responder) {
	t.Helper()
	return sessionOn(t, &responder{script: script})
}

func sessionOn(t *testing.T, server *responder) (engine.Conn, *responder) {
	t.Helper()
	conn, err := Open(context.Background(), server.start(t), account, new(net.Dialer).DialContext)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return conn, server
}

func parse(t *testing.T, sql string, params statement.Params) *statement.Statement {
	t.Helper()
	script, err := Dialect().Parse(sql, params)
	if err != nil {
		t.Fatal(err)
	}
	return script[0]
}

func wantLines(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

// wantCode takes the empty code for success.
func wantCode(t *testing.T, err error, want fault.Code) {
	t.Helper()
	if (err != nil || want != "") && !fault.Is(err, want) {
		t.Fatalf("got %v, want code %q", err, want)
	}
}
