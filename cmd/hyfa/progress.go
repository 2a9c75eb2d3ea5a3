package main

import (
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// progress draws a bar for each piece of work under way, if stderr is a terminal.
type progress struct {
	mutex  sync.Mutex
	canvas *mpb.Progress // nil off a terminal
	bars   map[string]*mpb.Bar
}

func newProgress() *progress {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return &progress{}
	}
	return &progress{canvas: mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40)), bars: map[string]*mpb.Bar{}}
}

func (p *progress) update(name string, done, total int) {
	if p.canvas == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bars[name] == nil || p.bars[name].Completed() {
		p.bars[name] = p.canvas.AddBar(int64(total), mpb.BarRemoveOnComplete(),
			mpb.PrependDecorators(decor.Name(name, decor.WCSyncSpaceR)),
			mpb.AppendDecorators(decor.CountersNoUnit("%d/%d", decor.WCSyncSpace), decor.Name("  "),
				decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	}
	p.bars[name].SetCurrent(int64(done))
}

// close clears the bars away.
func (p *progress) close() {
	if p.canvas == nil {
		return
	}
	for _, bar := range p.bars {
		bar.Abort(true)
	}
	p.canvas.Wait()
}
