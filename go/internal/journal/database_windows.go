package journal

import (
	"fmt"
	"os"
	"syscall"
)

// FileIdentity tells a file from a copy.
func FileIdentity(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) != nil {
		return ""
	}
	return fmt.Sprint(info.FileIndexHigh, info.FileIndexLow)
}
