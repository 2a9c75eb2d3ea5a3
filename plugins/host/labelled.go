package host

import (
	"bytes"
	"io"
	"sync"
)

// labelled passes on whole lines, each after a label, so that plugins which print at once can be told apart.
// It holds them back until it is told to show them, or they are many.
type labelled struct {
	label string
	to    io.Writer

	mutex      sync.Mutex
	line, held []byte
	shown      bool
}

func (l *labelled) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for part := range bytes.Lines(p) {
		if l.line = append(l.line, part...); bytes.HasSuffix(part, []byte("\n")) || len(l.line) > tailBytes {
			l.held, l.line = append(append(l.held, l.label...), l.line...), l.line[:0]
		}
	}
	if l.shown || len(l.held) > tailBytes {
		l.flush()
	}
	return len(p), nil
}

func (l *labelled) show() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.flush()
}

func (l *labelled) flush() {
	if len(l.held) > 0 {
		_, _ = l.to.Write(l.held) // a closed terminal must not stop the plugin
	}
	l.held, l.shown = l.held[:0], true
}
