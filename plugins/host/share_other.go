//go:build !linux

package host

import (
	"errors"
	"net"
	"os"
)

// share puts a payload in a file in the plugin's private folder, and returns its path.
func share(dir string, pieces net.Buffers) (path string, release func(), err error) {
	file, err := os.CreateTemp(dir, "returns")
	if err != nil {
		return "", nil, err
	}
	release = func() { _ = os.Remove(file.Name()) }
	_, err = pieces.WriteTo(file)
	if err = errors.Join(err, file.Close()); err != nil {
		release()
	}
	return file.Name(), release, err
}
