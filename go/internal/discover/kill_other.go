//go:build !unix

package discover

import "os/exec"

// killWithChildren has no process group to signal here, so cancelling ends the command alone.
func killWithChildren(*exec.Cmd) {}
