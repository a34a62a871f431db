// Package testdb starts real database servers for tests, each on a free
// loopback port in a temporary folder.
package testdb

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"dsh-dbhub-live/internal/source"
)

// patience bounds each wait for a program. It only keeps a failure from hanging.
const patience = 2 * time.Minute

// ErrNotInstalled means that the machine lacks a server's programs.
var ErrNotInstalled = errors.New("not installed")

// Server is a running server with one privileged account, whose name and
// password are random so that a leak of either can be searched for.
type Server struct {
	Engine source.Engine
	Port   int
	Login  source.Login
	// Dir holds the server's files. The server may write anywhere in it.
	Dir string
	// Certificates is set on TLSServers and MySQL57.
	Certificates *Certificates

	// client is the native client's command line for a database, as the administrator.
	client  func(database string) []string
	process *exec.Cmd
	exited  chan struct{}
	// relaunch starts the process again on the same port and files.
	relaunch func() error
}

// Variants of the engines, which Start, New and Each take in an engine's place.
const (
	MySQL57     source.Engine = "mysql-5.7"
	PostgresTLS source.Engine = "postgres-tls"
	MariaDBTLS  source.Engine = "mariadb-tls"
	MySQLTLS    source.Engine = "mysql-tls"
)

// Start starts a server. For SQLite that is only a folder.
func Start(engine source.Engine) (*Server, error) {
	family, _, _ := strings.Cut(string(engine), "-")
	server, err := newServer(source.Engine(family))
	if err != nil {
		return nil, err
	}
	start := map[source.Engine]func() error{
		source.Postgres: server.startPostgres,
		source.MariaDB:  server.startMariaDB,
		source.MySQL:    server.startMySQL,
		source.SQLite:   server.startSQLite,
		MySQL57:         server.withTLS(server.startMySQL57),
		PostgresTLS:     server.withTLS(server.startPostgres),
		MariaDBTLS:      server.withTLS(server.startMariaDB),
		MySQLTLS:        server.withTLS(server.startMySQL),
	}[engine]
	if start == nil {
		start = func() error { return ErrNotInstalled }
	}
	if err := start(); err != nil {
		server.Stop()
		return nil, fmt.Errorf("%s: %w", engine, err)
	}
	return server, nil
}

func newServer(engine source.Engine) (*Server, error) {
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "dbhub-"+string(engine))
	if err != nil {
		return nil, err
	}
	login := source.Login{User: "u" + randomName(), Password: "p" + randomName()}
	// Under root the server runs as nobody, which must be able to write here.
	return &Server{Engine: engine, Port: port, Login: login, Dir: dir}, os.Chmod(dir, 0o777)
}

// Stop ends the server, waits for it and removes its files.
func (s *Server) Stop() {
	if s.process != nil {
		s.end(os.Kill)
	}
	_ = os.RemoveAll(s.Dir)
}

// Restart ends the server and waits until it is back.
func (s *Server) Restart() error {
	// Killed, the MySQL family would lose commits, since it is told not to flush them.
	s.end(syscall.SIGTERM)
	return s.relaunch()
}

func (s *Server) end(signal os.Signal) {
	if s.Engine == source.Postgres {
		signal = syscall.SIGQUIT // its immediate shutdown also ends its children, which a kill would orphan
	}
	if s.process.Process.Signal(signal) != nil {
		_ = s.process.Process.Kill()
	}
	defer time.AfterFunc(patience, func() { _ = s.process.Process.Kill() }).Stop()
	<-s.exited
}

// SocketHost is the Host of a target that reaches the server through its Unix socket.
func (s *Server) SocketHost() string {
	if s.Engine == source.Postgres {
		return s.Dir
	}
	return filepath.Join(s.Dir, "socket")
}

// launch starts the server's process and waits until its client can run SQL in the database.
func (s *Server) launch(database string, argv ...string) error {
	s.relaunch = func() error { return s.launch(database, argv...) }
	log, err := os.Create(filepath.Join(s.Dir, "server.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	process := supervised(context.Background(), s.Dir, argv...)
	process.Stdout, process.Stderr = log, log
	if err := s.run(process); err != nil {
		return err
	}
	for deadline := time.After(patience); ; {
		if _, err = runClient(s.client(database), "SELECT 1"); err == nil {
			return nil
		}
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-s.exited:
		case <-deadline:
		}
		output, _ := os.ReadFile(log.Name())
		return fmt.Errorf("the server did not come up: %w\n%s", err, output)
	}
}

// run starts the process that Stop ends.
func (s *Server) run(process *exec.Cmd) error {
	if err := process.Start(); err != nil {
		return err
	}
	s.process, s.exited = process, make(chan struct{})
	go func() {
		_ = process.Wait()
		close(s.exited)
	}()
	return nil
}

// supervised prepares a server's command. On Linux it dies with us, even if a test
// panics, and does not run as root, which PostgreSQL refuses.
func supervised(ctx context.Context, dir string, argv ...string) *exec.Cmd {
	if runtime.GOOS == "linux" {
		wrapper := []string{"setpriv", "--pdeathsig=KILL"}
		if runsAsNobody(argv[0]) {
			wrapper = append(wrapper, fmt.Sprint("--reuid=", nobody), fmt.Sprint("--regid=", nobody), "--clear-groups")
		}
		argv = append(wrapper, argv...)
	}
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Dir, command.WaitDelay = dir, patience
	command.Env = append(os.Environ(), "TZ=UTC")
	return command
}

// nobody is the id of that user and of its group.
const nobody = 65534

func runsAsNobody(program string) bool {
	// MySQL lies in the checkout, which nobody may be unable to enter.
	return runtime.GOOS == "linux" && os.Geteuid() == 0 && filepath.Base(program) != "mysqld"
}

func (s *Server) initialize(argv ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if output, err := supervised(ctx, s.Dir, argv...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", argv[0], err, output)
	}
	return nil
}

func runClient(argv []string, sql string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Stdin = strings.NewReader(sql)
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", argv[0], err, stderr.String())
	}
	return strings.TrimSuffix(string(output), "\n"), err
}

// find returns the last match of the first pattern that has one, or else the program on PATH.
func find(program string, folderPatterns ...string) (string, error) {
	for _, pattern := range folderPatterns {
		if matches, _ := filepath.Glob(filepath.Join(pattern, program)); len(matches) > 0 {
			return matches[len(matches)-1], nil
		}
	}
	path, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%s is %w (npm test installs it)", program, ErrNotInstalled)
	}
	return path, nil
}

// FreePort returns a loopback port on which nothing listens.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}

func randomName() string { return strings.ToLower(rand.Text()[:14]) }
