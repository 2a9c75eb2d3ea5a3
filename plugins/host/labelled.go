package host

import (
	"bytes"
	"io"
	"sync"
)

// labelled passes on whole lines, each after a label, so that plugins which print at once can be told apart.
type labelled struct {
	label string
	to    io.Writer

	mutex sync.Mutex
	line  []byte
}

func (l *labelled) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for part := range bytes.Lines(p) {
		if l.line = append(l.line, part...); bytes.HasSuffix(part, []byte("\n")) || len(l.line) > tailBytes {
			_, _ = l.to.Write(append([]byte(l.label), l.line...)) // a closed terminal must not stop the plugin
			l.line = l.line[:0]
		}
	}
	return len(p), nil
}
