package tunnel

import (
	"cmp"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// defaultAgent is used when nothing names an agent.
const defaultAgent = `\\.\pipe\openssh-ssh-agent`

// systemFolder holds the machine's ssh_config and ssh_known_hosts.
func systemFolder() string {
	return filepath.Join(cmp.Or(os.Getenv("ProgramData"), `C:\ProgramData`), "ssh")
}

func dialAgent(socket string) (io.ReadWriteCloser, error) {
	if pipe := filepath.FromSlash(socket); strings.HasPrefix(pipe, `\\.\pipe\`) {
		// Only an overlapped read is ended by Close.
		return os.OpenFile(pipe, os.O_RDWR|syscall.FILE_FLAG_OVERLAPPED, 0)
	}
	return net.Dial("unix", socket)
}
