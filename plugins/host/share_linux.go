package host

import (
	"fmt"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// share offers a payload through a pipe, and returns a path by which only this user's processes can open it.
// The pipe refers to the payload's own pages, so the plugin's read is the only copy.
func share(_ string, pieces [][]byte) (path string, release func(), err error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", nil, err
	}
	release = func() {
		_, _ = reader.Close(), writer.Close()
		runtime.KeepAlive(pieces) // or the collector could reuse pages that are lent, but not yet read
	}
	path = fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), reader.Fd())
	_, _ = unix.FcntlInt(reader.Fd(), unix.F_SETPIPE_SZ, 1<<20) // a smaller pipe is only slower
	pipe, err := writer.SyscallConn()
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		release()
		return "", nil, err
	}
	go func() {
		defer writer.Close() // after a failure, the plugin reports that the payload is short
		for _, piece := range pieces {
			if lend(pipe, piece) != nil {
				return
			}
		}
	}()
	return path, release, nil
}

func lend(pipe syscall.RawConn, piece []byte) (err error) {
	for len(piece) > 0 && err == nil {
		var lent int
		closed := pipe.Write(func(descriptor uintptr) bool {
			vector := []unix.Iovec{{Base: &piece[0]}}
			vector[0].SetLen(len(piece))
			lent, err = unix.Vmsplice(int(descriptor), vector, unix.SPLICE_F_NONBLOCK)
			return err != unix.EAGAIN
		})
		if closed != nil {
			return closed
		}
		piece = piece[max(lent, 0):]
	}
	return err
}
