package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"dsh-dbhub-live/internal/engine"
	"dsh-dbhub-live/internal/engine/mysql"
	"dsh-dbhub-live/internal/engine/postgres"
	"dsh-dbhub-live/internal/engine/sqlite"
	"dsh-dbhub-live/internal/engine/sqlserver"
	"dsh-dbhub-live/internal/fault"
	"dsh-dbhub-live/internal/phrase"
	"dsh-dbhub-live/internal/schema"
	"dsh-dbhub-live/internal/source"
	"dsh-dbhub-live/internal/statement"
	"dsh-dbhub-live/internal/testdb"
)

func TestMain(m *testing.M) {
	defer testdb.StopShared()
	m.Run()
}

// subject is an engine under test, with the SQL that cannot be written portably.
type subject struct {
	open engine.Open
	// endless has no last row, and slow takes minutes to yield its first.
	endless, slow string

	target source.Target
	login  source.Login
}

const recursion = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) "

var subjects = map[source.Engine]subject{
	source.Postgres: {
		open:    postgres.Open,
		endless: recursion + "SELECT n FROM c",
		slow:    "SELECT pg_sleep(600)",
	},
	source.MariaDB: {
		open:    mysql.Open,
		endless: "SELECT seq FROM seq_1_to_1000000000000",
		slow:    "SELECT SLEEP(600)",
	},
	source.MySQL: {
		open: mysql.Open,
		slow: "SELECT SLEEP(600)",
		endless: "SELECT /*+ NO_BNL() */ 1 FROM mysql.help_relation a, mysql.help_relation b, mysql.help_relation c, " +
			"mysql.help_relation d",
	},
	source.SQLite: {
		open:    sqlite.Open,
		endless: recursion + "SELECT n FROM c",
		slow:    recursion + "SELECT max(n) FROM c",
	},
	source.SQLServer: {
		open:    sqlserver.Open,
		slow:    "WAITFOR DELAY '00:10:00'",
		endless: "SELECT 1 FROM sys.all_columns a, sys.all_columns b, sys.all_columns c, sys.all_columns d",
	},
}

// conform runs a test against every engine, each time on a fresh copy of the fixture.
func conform(t *testing.T, test func(*testing.T, subject)) {
	t.Helper()
	for name := range subjects {
		t.Run(string(name), func(t *testing.T) {
			t.Parallel()
			test(t, on(t, name))
		})
	}
}

// on returns an engine with a fresh copy of the fixture.
func on(t *testing.T, name source.Engine) subject {
	t.Helper()
	s := subjects[name]
	if name == source.SQLServer {
		s.useSQLServer(t)
	} else {
		db := testdb.New(t, name)
		s.target, s.login = db.Target, db.Login
	}
	return s
}

// useSQLServer makes a database of its own on the server that the environment names.
func (s *subject) useSQLServer(t *testing.T) {
	t.Helper()
	url := os.Getenv("DBHUB_TEST_SQLSERVER_DSN")
	if url == "" {
		t.Skip("SKIPPED: DBHUB_TEST_SQLSERVER_DSN is not set")
	}
	var err error
	s.target, s.login, err = source.Parse(url, "")
	assert.NilError(t, err)
	admin := s.connect(t)
	s.target.Database = fmt.Sprint("dbhub_test_", time.Now().UnixNano())
	admin.exec("CREATE DATABASE " + s.target.Database)
	t.Cleanup(func() { admin.exec("DROP DATABASE " + s.target.Database) })
	fixture, err := os.ReadFile("../testdb/fixture/sqlserver.sql")
	assert.NilError(t, err)
	loader := s.connect(t)
	assert.NilError(t, loader.Begin(t.Context()))
	loader.exec(string(fixture))
	assert.NilError(t, loader.Commit(t.Context()))
}

type session struct {
	engine.Conn
	t *testing.T
}

func (s subject) connect(t *testing.T) session {
	t.Helper()
	conn, err := s.open(t.Context(), s.target, s.login, new(net.Dialer).DialContext)
	assert.NilError(t, err)
	t.Cleanup(conn.Close)
	return session{conn, t}
}

func (s session) parse(sql string, args ...any) *statement.Statement {
	s.t.Helper()
	params := statement.Params{}
	for i, arg := range args {
		params[fmt.Sprint(i+1)] = arg
	}
	script, err := s.Dialect().Parse(sql, params)
	assert.NilError(s.t, err)
	return script[0]
}

func (s session) read(sql string, args ...any) string {
	s.t.Helper()
	var got transcript
	assert.NilError(s.t, s.Read(s.t.Context(), s.parse(sql, args...), &got))
	return got.String()
}

func (s session) exec(sql string) string {
	s.t.Helper()
	var got transcript
	_, err := s.Exec(context.Background(), s.parse(sql), &got)
	assert.NilError(s.t, err)
	return got.String()
}

// transcript is a sink that writes down what it is told.
type transcript struct {
	strings.Builder
	// maxRows is what it tells the engine; room is when it really has enough, as with a byte limit.
	maxRows, room, rows int
}

func (s *transcript) MaxRows() int                    { return s.maxRows }
func (s *transcript) Columns(columns []engine.Column) { fmt.Fprint(s, engine.Names(columns)) }
func (s *transcript) Done(affected int64)             { fmt.Fprintf(s, " done %d", affected) }
func (s *transcript) Notice(engine.Notice)            {}
func (s *transcript) Inserted(string)                 {}

func (s *transcript) Row(cells []engine.Cell) bool {
	if s.rows++; s.room > 0 && s.rows > s.room {
		return false
	}
	for _, cell := range cells {
		fmt.Fprintf(s, " %s:%s",
			map[engine.Kind]string{engine.Null: "null", engine.Text: "text", engine.Number: "number"}[cell.Kind], cell.Data)
	}
	return true
}

const total, totalAtFirst = "SELECT sum(qty) AS q FROM items", "[q] number:60 done -1"

func TestReadGivesColumnsAndTypedCells(t *testing.T) {
	t.Parallel()
	conform(t, func(t *testing.T, s subject) {
		c := s.connect(t)
		assert.DeepEqual(
			t,
			c.read("SELECT id, name, note, '' AS e FROM items WHERE id = 3"),
			"[id name note e] "+
				"number:3 text:washer null: text: done -1",
		)
		assert.DeepEqual(t, c.read("SELECT * FROM 订单 WHERE 编号 < 0"), "[编号 客户] done -1")
	})
}

func TestReadBindsArguments(t *testing.T) {
	t.Parallel()
	conform(t, func(t *testing.T, s subject) {
		got := s.connect(t).read("SELECT 编号 FROM 订单 WHERE 客户 = ? AND 编号 > ? AND 客户 <> "+
			"COALESCE(?, '')", "李四", json.Number("1"), nil)
		assert.DeepEqual(t, got, "[编号] number:2 done -1")
	})
}

func TestReadStopsWhenTheSinkHasEnough(t *testing.T) {
	t.Parallel()
	conform(t, func(t *testing.T, s subject) {
		c := s.connect(t)
		for _, sink := range []*transcript{{maxRows: 3, room: 3}, {room: 3}} {
			assert.NilError(t, c.Read(t.Context(), c.parse(s.endless), sink))
			assert.DeepEqual(t, sink.rows, 4)
			assert.DeepEqual(t, c.read(total), totalAtFirst)
		}
	})
}

func TestReadKeepsNoWrite(t *testing.T) {
	t.Parallel()
	conform(t, func(t *testing.T, s subject) {
		c := s.connect(t)
		err := c.Read(t.Context(), c.parse("UPDATE items SET qty = 0"), &transcript{})
		if s.target.Engine != source.SQLServer { // which can only roll it back
			assert.Assert(t, fault.Is(err, fault.ReadOnlyViolation))
		}
		assert.DeepEqual(t, c.read(total), totalAtFirst)
	})
}

func TestARejectionLeavesTheSessionUsable(t *testing.T) {
	t.Parallel()
	conform(t, func(t *testing.T, s subject) {
		c := s.connect(t)
		rejection := fault.From(c.Read(t.Context(), c.parse("SELECT * FROM nope"), &transcript{}))
		assert.DeepEqual(t, rejection.Code, fault.ExecutionError)
		assert.Assert(t, strings.Contains(rejection.Text.Scrubbed(strings.ToUpper).String(), "NOPE"))
		assert.DeepEqual(t, c.read(total), totalAtFirst)
	})
}

func TestTheEndOfTheContextStopsAStatement(t *testing.T) {
	t.Parallel()
	conform(t, func(t *testing.T, s subject) {
		c := s.connect(t)
		// With no delay, the interrupt can overtake the statement.
		for _, delay := range []time.Duration{0, 200 * time.Millisecond} {
			ctx, cancel := context.WithCancel(t.Context())
			time.AfterFunc(delay, cancel)
			_ = c.Read(ctx, c.parse(s.slow), &transcript{})
			assert.DeepEqual(t, c.read(total), totalAtFirst) // the server is done with it
		}
	})
}

func TestOnlyCommitKeepsAWrite(t *testing.T) {
	t.Parallel()
	conform(t, func(t *testing.T, s subject) {
		for _, ending := range []struct {
			end  func(session) error
			want string
		}{
			{func(c session) error { return c.Rollback(t.Context()) }, totalAtFirst},
			{func(c session) error { c.Close(); return nil }, totalAtFirst},
			{func(c session) error { return c.Commit(t.Context()) }, "[q] number:62 done -1"},
		} {
			c := s.connect(t)
			assert.NilError(t, c.Begin(t.Context()))
			assert.DeepEqual(t, c.exec("UPDATE items SET qty = qty + 1 WHERE id > 1"), " done 2")
			assert.NilError(t, ending.end(c))
			assert.DeepEqual(t, s.connect(t).read(total), ending.want)
		}
	})
}

func TestCatalogAnswersEveryQuery(t *testing.T) {
	t.Parallel()
	conform(t, func(t *testing.T, s subject) {
		catalog := schema.NewCatalog(s.connect(t), s.target.Engine)
		search := func(request schema.Request) string {
			page, err := catalog.Search(t.Context(), request)
			assert.NilError(t, err)
			found := page.Excerpt(phrase.Phrase{})
			return fmt.Sprintf("%s(%s)", found.Lines, found.Count)
		}
		for objectType := range strings.FieldsSeq("schema table view column index trigger procedure function") {
			search(schema.Request{ObjectType: objectType, DetailLevel: "full"})
		}
		assert.DeepEqual(t, search(schema.Request{ObjectType: "table", Pattern: "OR_ERS"}), "orders\n(1 table)")
		assert.DeepEqual(t, search(schema.Request{ObjectType: "table", Pattern: `OR\_ERS`}), "(0 tables)")
		assert.DeepEqual(t, search(schema.Request{ObjectType: "column", Table: "Items"}),
			"items.id\nitems.name\nitems.qty\nitems.note\n(4 columns)")
		assert.Assert(t,
			strings.HasSuffix(search(schema.Request{ObjectType: "column", Pattern: "qty", DetailLevel: "full"}),
				" NOT NULL\n(1 column)"))
	})
}

func TestOpenNamesTheCauseOfAFailure(t *testing.T) {
	t.Parallel()
	conform(t, func(t *testing.T, s subject) {
		code := func(ctx context.Context, change func(*subject)) fault.Code {
			changed := s
			change(&changed)
			_, err := s.open(ctx, changed.target, changed.login, new(net.Dialer).DialContext)
			return fault.From(err).Code
		}
		missing := code(t.Context(), func(s *subject) { s.target.Database += "x" })
		if s.target.Engine == source.SQLite {
			assert.DeepEqual(t, missing, fault.SourceUnreachable)
			return
		}
		assert.DeepEqual(t, missing, fault.UnknownDatabase)
		assert.DeepEqual(t, code(t.Context(), func(s *subject) { s.login.Password += "x" }), fault.AuthFailed)

		silent, err := net.Listen("tcp", "127.0.0.1:0")
		assert.NilError(t, err)
		defer silent.Close()
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		assert.DeepEqual(t,
			code(ctx, func(s *subject) { s.target.Host, s.target.Port = "127.0.0.1", silent.Addr().(*net.TCPAddr).Port }),
			fault.SourceUnreachable)
	})
}
