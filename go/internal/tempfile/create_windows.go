package tempfile

import (
	"os"

	"golang.org/x/sys/windows"
)

func create(path string, flags int) (*os.File, error) {
	return os.OpenFile(path, flags|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
