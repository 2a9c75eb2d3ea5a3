package host

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// share puts a payload in a sealed file in memory, and returns a path by which only this user's processes can open it.
// The file touches no disk, and cannot outlast the processes that hold it.
func share(_ string, payload io.WriterTo) (path string, release func(), err error) {
	descriptor, err := unix.MemfdCreate("hyfa-returns", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return "", nil, err
	}
	file := os.NewFile(uintptr(descriptor), "hyfa-returns")
	path, release = fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), descriptor), func() { _ = file.Close() }
	if _, err = os.Stat(path); err == nil {
		_, err = payload.WriteTo(file)
	}
	if err == nil {
		_, err = unix.FcntlInt(file.Fd(), unix.F_ADD_SEALS, unix.F_SEAL_WRITE|unix.F_SEAL_SHRINK|unix.F_SEAL_GROW)
	}
	if err != nil {
		release()
	}
	return path, release, err
}
