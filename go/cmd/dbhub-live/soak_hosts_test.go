//go:build soak && linux

package main

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

var (
	errHung  = errors.New("it hung")
	errEnded = errors.New("the process ended without an answer")
)

// host is an MCP client whose process takes many calls at once. Unlike client, it reports a process that dies or hangs.
type host struct {
	process  *exec.Cmd
	stdin    io.WriteCloser
	patience time.Duration
	ended    chan struct{}

	sending sync.Mutex
	lastID  int
	waiting sync.Map // of request id to chan toolResult
}

type toolResult struct {
	Content []struct{ Text string }
	IsError bool
}

func startHost(process *exec.Cmd, patience time.Duration) (*host, error) {
	process.Stderr = os.Stderr
	stdin, errIn := process.StdinPipe()
	stdout, errOut := process.StdoutPipe()
	if err := errors.Join(errIn, errOut, process.Start()); err != nil {
		return nil, err
	}
	h := &host{process: process, stdin: stdin, patience: patience, ended: make(chan struct{})}
	go h.listen(stdout)
	return h, nil
}

func (h *host) listen(stdout io.Reader) {
	defer close(h.ended)
	for decoder := json.NewDecoder(stdout); ; {
		var message struct {
			ID     int
			Result toolResult
		}
		if decoder.Decode(&message) != nil {
			_ = h.process.Wait()
			return
		}
		if answered, ok := h.waiting.LoadAndDelete(message.ID); ok {
			answered.(chan toolResult) <- message.Result
		}
	}
}

func (h *host) request(method string, params object) (toolResult, error) {
	answered := make(chan toolResult, 1)
	h.sending.Lock()
	h.lastID++
	h.waiting.Store(h.lastID, answered)
	// A process that has gone shows in h.ended.
	_ = json.NewEncoder(h.stdin).Encode(object{"jsonrpc": "2.0", "id": h.lastID, "method": method, "params": params})
	h.sending.Unlock()
	select {
	case result := <-answered:
		return result, nil
	case <-h.ended:
		return toolResult{}, errEnded
	case <-time.After(h.patience):
		return toolResult{}, errHung
	}
}

func (h *host) greet() error {
	_, err := h.request("initialize", object{"protocolVersion": "2025-11-25", "capabilities": object{},
		"clientInfo": object{"name": "soak", "version": "1"}})
	return err
}

func (h *host) sql(source, sql string) (reply, error) {
	return h.execute(source, object{"sql": sql}, "")
}

// execute calls dbhub_execute_sql as DSH would in the permission mode.
func (h *host) execute(source string, arguments object, mode string) (reply, error) {
	arguments["source"] = source
	result, err := h.request("tools/call", object{
		"name": "dbhub_execute_sql", "arguments": arguments,
		"_meta": object{"dsh-dbhub-live/host": object{"mode": mode}},
	})
	if err != nil {
		return reply{}, err
	}
	if len(result.Content) != 1 {
		return reply{}, errors.New("the answer is not a tool's result")
	}
	return reply{text: result.Content[0].Text, failed: result.IsError}, nil
}

// end closes stdin, after which the process must exit by itself.
func (h *host) end() error {
	_ = h.stdin.Close()
	select {
	case <-h.ended:
		return nil
	case <-time.After(h.patience):
		h.kill()
		return errHung
	}
}

func (h *host) kill() { _ = h.process.Process.Kill() }
