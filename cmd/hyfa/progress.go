package main

import (
	"io"
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// bars owns stderr while there is work under way, so plugins print through it.
var bars = &progress{out: os.Stderr, terminal: term.IsTerminal(int(os.Stderr.Fd()))}

// progress draws a bar for each piece of work under way, on a terminal.
type progress struct {
	out      io.Writer
	terminal bool

	mutex  sync.Mutex
	canvas *mpb.Progress // nil except between an update and close
	bars   map[string]*mpb.Bar
}

func (p *progress) update(name string, done, total int) {
	if !p.terminal {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.canvas == nil {
		p.canvas, p.bars = mpb.New(mpb.WithOutput(p.out), mpb.WithAutoRefresh(), mpb.WithWidth(40)), map[string]*mpb.Bar{}
	}
	if p.bars[name] == nil || p.bars[name].Completed() {
		p.bars[name] = p.canvas.AddBar(int64(total), mpb.BarRemoveOnComplete(),
			mpb.PrependDecorators(decor.Name(name, decor.WCSyncSpaceR)),
			mpb.AppendDecorators(decor.CountersNoUnit("%d/%d", decor.WCSyncSpace), decor.Name("  "),
				decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	}
	p.bars[name].SetCurrent(int64(done))
}

// Write prints whole lines above the bars, whose next drawing would otherwise erase them.
func (p *progress) Write(lines []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.canvas == nil {
		return p.out.Write(lines)
	}
	return p.canvas.Write(lines)
}

// close clears the bars away.
func (p *progress) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.canvas == nil {
		return
	}
	for _, bar := range p.bars {
		bar.Abort(true)
	}
	p.canvas.New(1, nil).Abort(true) // lines wait for a drawing, and only a bar that ends forces one
	p.canvas.Wait()
	p.canvas = nil
}
