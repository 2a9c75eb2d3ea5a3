//go:build !linux

package host

import (
	"errors"
	"io"
	"os"
)

// share puts a payload in a file in the plugin's private folder, and returns its path.
func share(dir string, payload io.WriterTo) (path string, release func(), err error) {
	file, err := os.CreateTemp(dir, "returns")
	if err != nil {
		return "", nil, err
	}
	// Windows cannot remove a mapped file; there it goes with the folder.
	release = func() { _ = os.Remove(file.Name()) }
	_, err = payload.WriteTo(file)
	if err = errors.Join(err, file.Close()); err != nil {
		release()
	}
	return file.Name(), release, err
}
