package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// usage is what a command took, with the processes that it started.
type usage struct {
	wall, cpu time.Duration
	peak      int // resident bytes; 0 where there is no /proc
}

func (u usage) String() string {
	times := fmt.Sprintf("%.2f / %.2f", u.wall.Seconds(), u.cpu.Seconds())
	if u.peak == 0 {
		return times
	}
	return fmt.Sprintf("%s / %d", times, u.peak/1e6)
}

// measure runs a command. The system adds up the CPU time of its descendants, but of their memory it keeps only the
// largest, so memory is sampled: about a hundred times each time that the run's length triples.
func measure(cmd *exec.Cmd) (used usage, err error) {
	var stderr strings.Builder
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return used, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case <-time.After(max(2*time.Millisecond, time.Since(began)/100)):
			used.peak = max(used.peak, resident(fmt.Sprint(cmd.Process.Pid)))
		case err := <-ended:
			if err != nil {
				return used, fmt.Errorf("%w\n%s", err, stderr.String())
			}
			used.wall, used.cpu = time.Since(began), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
			return used, nil
		}
	}
}

// resident returns the memory of a process and its descendants. Pages that they share count for each of them, and a
// process that has just ended counts for nothing.
func resident(pid string) int {
	var size, pages int
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(statm), &size, &pages)
	bytes := pages * os.Getpagesize()
	threads, _ := filepath.Glob("/proc/" + pid + "/task/*")
	for _, thread := range threads {
		children, _ := os.ReadFile(thread + "/children")
		for child := range strings.FieldsSeq(string(children)) {
			bytes += resident(child)
		}
	}
	return bytes
}
