package wire

import (
	"os"
	"path/filepath"
	"runtime"
)

// PrivateDir returns a new folder that only the user can enter, with a path short enough for a socket below it.
func PrivateDir() (string, error) {
	const longestParent = 40 // of the hundred or so bytes that a socket's path may have
	parent, err := filepath.Abs(os.TempDir())
	if err != nil || len(parent) > longestParent && runtime.GOOS != "windows" {
		parent = "/tmp"
	}
	return os.MkdirTemp(parent, "hyfa")
}
