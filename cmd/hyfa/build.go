package main

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"hyfa.dev/hyfa/plugins/host"
)

// build identifies the code of the built-ins and of the scoring: by its commit if it was built from a clean one, so
// that a laptop and a server agree, and otherwise by the program's content.
var build = sync.OnceValues(func() (string, error) {
	const shown = 16
	if v := ownVersions(); v.Revision != "" && !v.Modified {
		return fmt.Sprintf("%.*s (%s)", shown, v.Revision, v.Go), nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	_, digest, err := host.Plugin{Command: []string{self}}.Digest()
	return fmt.Sprintf("%.*s", 2*shown, digest), err
})

// stampVariable tells the built-ins' process which program started it.
const stampVariable = "HYFA_PROGRAM_STAMP"

var programStamp = sync.OnceValue(presentStamp)

// presentStamp changes when the program's file is replaced.
func presentStamp() string {
	self, _ := os.Executable() // without one, no plugin starts
	info, err := os.Stat(self)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

var errReplaced = errors.New("the hyfa program was replaced while it ran; start it again")

// checkStamp keeps a new program's fits from being stored as an old one's.
func checkStamp() error {
	if stamp := os.Getenv(stampVariable); stamp != "" && stamp != programStamp() {
		return errReplaced
	}
	return nil
}
