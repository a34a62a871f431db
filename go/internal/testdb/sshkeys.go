package testdb

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// SSHKeygen runs ssh-keygen.
func SSHKeygen(t testing.TB, args ...string) {
	t.Helper()
	program, err := find("ssh-keygen")
	mustRun(t, err)
	_, err = runClient(slices.Concat([]string{program, "-q"}, args), "")
	mustRun(t, err)
}

// NewSSHKey writes a key pair and returns its public half. It is an Ed25519
// key without a passphrase, unless arguments for ssh-keygen say otherwise.
func NewSSHKey(t testing.TB, path string, args ...string) string {
	t.Helper()
	mustRun(t, os.MkdirAll(filepath.Dir(path), 0o700))
	SSHKeygen(t, append([]string{"-f", path, "-t", "ed25519", "-N", "", "-C", "", "-a", "1"}, args...)...)
	return publicHalf(t, path)
}

func publicHalf(t testing.TB, path string) string {
	t.Helper()
	line, err := os.ReadFile(path + ".pub")
	mustRun(t, err)
	return strings.TrimSpace(string(line))
}

// NewSSHAgent starts an ssh-agent that holds the keys and ends with the test, and returns its socket.
func NewSSHAgent(t testing.TB, keyPaths ...string) string {
	t.Helper()
	skipIfShort(t)
	program, err := find("ssh-agent")
	mustRun(t, err)
	agent, err := newServer("agent")
	mustRun(t, err)
	t.Cleanup(agent.Stop)
	socket := filepath.Join(agent.Dir, "socket")
	mustRun(t, agent.run(exec.Command(program, "-D", "-a", socket)))

	add := slices.Concat([]string{"env", "SSH_AUTH_SOCK=" + socket, "ssh-add"}, keyPaths)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err = runClient(add, ""); err == nil {
			break
		}
	}
	mustRun(t, err)
	return socket
}
