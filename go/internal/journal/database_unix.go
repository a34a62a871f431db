//go:build unix

package journal

import (
	"fmt"
	"syscall"
)

// FileIdentity tells a file from a copy. It leaves out the device, whose number may change when it is mounted again.
func FileIdentity(path string) string {
	var info syscall.Stat_t
	if syscall.Stat(path, &info) != nil {
		return ""
	}
	return fmt.Sprint(info.Ino)
}
