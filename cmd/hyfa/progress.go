package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"hyfa.dev/hyfa/core/report/output"
)

// bars owns stderr while there is work under way, so plugins print through it.
var bars = &progress{out: os.Stderr, terminal: term.IsTerminal(int(os.Stderr.Fd())), patience: 300 * time.Millisecond}

// progress draws each piece of work under way, on a terminal: a bar if its steps are counted, or else a spinner.
type progress struct {
	out      io.Writer
	terminal bool
	patience time.Duration // how long a stage may last unseen

	mutex  sync.Mutex
	canvas *mpb.Progress // nil while nothing is drawn
	bars   map[string]*mpb.Bar
	stages map[string]*stage
}

// stage is work whose length is not known.
type stage struct {
	timer   *time.Timer // shows the spinner
	spinner *mpb.Bar    // nil while it is hidden
}

func (s *stage) hide() {
	if s.timer.Stop(); s.spinner != nil {
		s.spinner.Abort(true)
		s.spinner = nil
	}
}

// update draws a bar, which stands in for the spinner of the same name until it is full.
func (p *progress) update(name string, done, total int) {
	if !p.terminal {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if s := p.stages[name]; s != nil {
		if s.hide(); done >= total {
			s.timer.Reset(p.patience)
		}
	}
	if !p.counting(name) {
		bar := p.open().AddBar(int64(total), mpb.BarRemoveOnComplete(),
			mpb.PrependDecorators(decor.Name(name, decor.WCSyncSpaceR)),
			mpb.AppendDecorators(decor.CountersNoUnit("%d/%d", decor.WCSyncSpace), decor.Name("  "),
				decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
		p.bars[name] = bar
	}
	p.bars[name].SetCurrent(int64(done))
}

// begin starts a stage. When the last piece of work ends, the screen is left free for printing.
func (p *progress) begin(name string) (end func()) {
	if !p.terminal {
		return func() {}
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	s, began := &stage{}, time.Now()
	s.timer = time.AfterFunc(p.patience, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.stages[name] == s && s.spinner == nil && !p.counting(name) {
			s.spinner = p.open().New(0, nil, mpb.PrependDecorators(decor.Name(name, decor.WCSyncSpaceR),
				decor.Spinner(nil), decor.Name(" "), decor.NewElapsed(decor.ET_STYLE_GO, began)))
		}
	})
	if p.stages == nil {
		p.stages = map[string]*stage{}
	}
	p.stages[name] = s
	return func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		s.hide()
		if delete(p.stages, name); p.idle() {
			p.clear()
		}
	}
}

// during does some work as a stage.
func during(name string, work func() error) error {
	defer bars.begin(name)()
	return work()
}

// writeFiles writes results as a stage.
func writeFiles(dir string, files []output.File) error {
	return during("Writing "+dir, func() error { return output.Write(dir, files) })
}

func (p *progress) counting(name string) bool {
	return p.bars[name] != nil && !p.bars[name].Completed()
}

func (p *progress) idle() bool {
	for name := range p.bars {
		if p.counting(name) {
			return false
		}
	}
	return len(p.stages) == 0
}

func (p *progress) open() *mpb.Progress {
	if p.canvas == nil {
		p.canvas, p.bars = mpb.New(mpb.WithOutput(p.out), mpb.WithAutoRefresh(), mpb.WithWidth(40)), map[string]*mpb.Bar{}
	}
	return p.canvas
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
	p.clear()
}

func (p *progress) clear() {
	if p.canvas == nil {
		return
	}
	for _, bar := range p.bars {
		bar.Abort(true)
	}
	for _, s := range p.stages {
		s.hide()
	}
	p.canvas.New(1, nil).Abort(true) // lines wait for a drawing, and only a bar that ends forces one
	p.canvas.Wait()
	p.canvas, p.bars = nil, nil
}
