package kernel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// patience is how long an idle helper waits for the next job before it exits. It outlasts the round trip between two
// fits, because the system often queues a woken thread behind its busy caller, for milliseconds.
const patience = 2 * time.Millisecond

// team runs numbered tasks on the calling goroutine and on helpers that come and go by themselves.
type team struct {
	job     atomic.Pointer[job] // nil sends the helpers home
	present []atomic.Bool       // by seat; seat 0 is the caller's
}

type job struct {
	do      func(task int)
	shares  []share // by seat
	pending atomic.Int64
}

// share is the tasks that one seat takes first, so that it finds the same data in its cache on every product.
type share struct {
	next atomic.Int64
	end  int64
	_    [48]byte // one to a cache line
}

// run calls do for each task in [0, tasks), on at most the given number of threads.
func (t *team) run(threads, tasks int, do func(task int)) {
	threads = min(threads, tasks)
	if threads <= 1 {
		for task := range tasks {
			do(task)
		}
		return
	}
	j := &job{do: do, shares: make([]share, threads)}
	for seat := range j.shares {
		j.shares[seat].next.Store(int64(seat * tasks / threads))
		j.shares[seat].end = int64((seat + 1) * tasks / threads)
	}
	j.pending.Store(int64(tasks))
	t.job.Store(j)
	for seat := 1; seat < threads; seat++ {
		if !t.present[seat].Load() && !t.present[seat].Swap(true) {
			go t.help(seat)
		}
	}
	j.work(0)
	for spins := 1; j.pending.Load() > 0; spins++ {
		yieldSometimes(spins)
	}
}

func (t *team) help(seat int) {
	defer t.present[seat].Store(false)
	var last *job
	idleSince := time.Now()
	for spins := 1; ; spins++ {
		if j := t.job.Load(); j == nil {
			return
		} else if j != last && seat < len(j.shares) {
			j.work(seat)
			last, idleSince = j, time.Now()
		} else if yieldSometimes(spins) && time.Since(idleSince) > patience {
			return
		}
	}
}

// work takes the seat's own tasks and then the others', so a late or absent helper delays nobody.
func (j *job) work(seat int) {
	done := int64(0)
	for i := range j.shares {
		s := &j.shares[(seat+i)%len(j.shares)]
		for task := s.next.Add(1) - 1; task < s.end; task = s.next.Add(1) - 1 {
			j.do(int(task))
			done++
		}
	}
	j.pending.Add(-done)
}

// yieldSometimes lets other goroutines run every few microseconds of a spin, and reports whether it did.
func yieldSometimes(spins int) bool {
	if spins%8192 != 0 {
		return false
	}
	runtime.Gosched()
	return true
}
