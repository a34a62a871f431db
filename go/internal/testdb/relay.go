package testdb

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// Tamper sees each chunk that a client sends and returns what to pass on; with cut, the client is then disconnected.
type Tamper func(sent []byte) (passOn []byte, cut bool)

// Relay forwards a loopback port to a server, and can fail as a network does.
type Relay struct {
	Port int

	mutex  sync.Mutex
	tamper Tamper
	silent bool
	links  map[*link]bool
}

// link is one client's connection through a relay.
type link struct {
	client, server net.Conn
	muted          atomic.Bool
}

// NewRelay starts a relay that ends with the test. Tamper may be nil.
func NewRelay(t testing.TB, address string, tamper Tamper) *Relay {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	mustRun(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	r := &Relay{Port: listener.Addr().(*net.TCPAddr).Port, tamper: tamper, links: map[*link]bool{}}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go r.serve(client, address)
		}
	}()
	return r
}

// Silence drops all traffic until resume is called. The connections that it touched stay silent
// for good, as behind a router that has forgotten them.
func (r *Relay) Silence() (resume func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.silent = true
	for l := range r.links {
		l.muted.Store(true)
	}
	return func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.silent = false
	}
}

// Cut disconnects every client.
func (r *Relay) Cut() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for l := range r.links {
		_ = l.client.Close()
	}
}

// Clients counts those that are connected.
func (r *Relay) Clients() int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return len(r.links)
}

func (r *Relay) serve(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	l := &link{client: client, server: server}
	r.mutex.Lock()
	r.links[l] = true
	l.muted.Store(r.silent)
	r.mutex.Unlock()

	go func() {
		l.read(server, func(chunk []byte) { _, _ = client.Write(chunk) })
		if !l.muted.Load() {
			_ = client.Close()
		}
	}()
	l.read(client, func(chunk []byte) { r.passOn(l, chunk) })

	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.links, l)
}

func (r *Relay) passOn(l *link, chunk []byte) {
	if r.tamper != nil {
		var cut bool
		r.mutex.Lock()
		chunk, cut = r.tamper(chunk)
		r.mutex.Unlock()
		if cut {
			_ = l.client.Close()
		}
	}
	_, _ = l.server.Write(chunk)
}

// read hands over what one end sends, until that end closes.
func (l *link) read(from net.Conn, deliver func([]byte)) {
	for chunk := make([]byte, 64<<10); ; {
		n, err := from.Read(chunk)
		if err != nil {
			return
		}
		if !l.muted.Load() {
			deliver(chunk[:n])
		}
	}
}
