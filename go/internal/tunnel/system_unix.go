//go:build !windows

package tunnel

import (
	"io"
	"net"
)

// defaultAgent is used when nothing names an agent.
const defaultAgent = ""

// systemFolder holds the machine's ssh_config and ssh_known_hosts.
func systemFolder() string { return "/etc/ssh" }

func dialAgent(socket string) (io.ReadWriteCloser, error) { return net.Dial("unix", socket) }
