package host

import (
	"regexp"
	"strings"
	"sync"
)

const (
	tailBytes = 64 << 10
	tailLines = 20
)

var crashHeading = regexp.MustCompile(`^(panic|fatal error|Fatal Python error|SIG[A-Z]+): `)

// tail keeps the end of what a plugin has printed.
type tail struct {
	mutex sync.Mutex
	text  []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-tailBytes):]
	return len(p), nil
}

// quote returns the last lines, as a clause to end an error with. Go and Python state the cause of a crash first and
// then list every thread, so there the quotation starts at the cause.
func (t *tail) quote() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	text := strings.TrimSpace(string(t.text))
	if text == "" {
		return ""
	}
	lines := strings.Split(text, "\n")
	first := max(0, len(lines)-tailLines)
	for i, line := range lines[:first] {
		if crashHeading.MatchString(line) {
			first = i
			break
		}
	}
	return "; its last output was:\n    " + strings.Join(lines[first:min(first+tailLines, len(lines))], "\n    ")
}
