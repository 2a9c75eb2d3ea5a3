// Package state is what a model keeps from one update to the next, and the file that holds it.
//
// The file is a line "hyfa state VERSION", the values in the order of layout.go, and the SHA-256 of all that.
// Every version that was ever written must stay readable.
package state

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"time"

	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/internal/codec"
)

// FormatVersion is the version of the states that are written.
const FormatVersion = 1

const heading = "hyfa state %d\n"

// ErrDamaged is the error of a state that is not as it was written.
var ErrDamaged = errors.New("the state is damaged")

// State is a model's walk, with what it was made from and what was made of it.
type State struct {
	Model      string // its name
	Settings   Settings
	Ledger     Ledger
	Checkpoint backtest.Checkpoint
	Axes       Axes
	Files      []File // of the exported model
	Archive    data.Archive
}

// File identifies a file's content.
type File struct {
	Name   string
	SHA256 []byte
}

// Date returns that of the last row that the model has taken in.
func (s *State) Date() time.Time { return s.Ledger.Dates[len(s.Ledger.Dates)-1] }

// Write writes the state in the present version. Equal states give equal bytes.
func (s *State) Write(w io.Writer) error {
	hash := sha256.New()
	if err := s.writeBody(io.MultiWriter(w, hash)); err != nil {
		return err
	}
	_, err := w.Write(hash.Sum(nil))
	return err
}

// Checksum returns the bytes that [State.Write] ends with.
func (s *State) Checksum() [sha256.Size]byte {
	hash := sha256.New()
	_ = s.writeBody(hash) // which cannot fail
	return [sha256.Size]byte(hash.Sum(nil))
}

func (s *State) writeBody(w io.Writer) error {
	if _, err := fmt.Fprintf(w, heading, FormatVersion); err != nil {
		return err
	}
	return codec.Write(w, s.pass)
}

// Parse reads a state of the present version or any earlier one.
func Parse(file []byte) (*State, error) {
	var written int
	rest := bytes.NewReader(file)
	if _, err := fmt.Fscanf(rest, heading, &written); err != nil || written < 1 {
		return nil, fmt.Errorf("%w, or the file is none of hyfa's", ErrDamaged)
	}
	if written > FormatVersion {
		return nil, fmt.Errorf("the state has format %d, and this hyfa reads up to format %d; use a newer hyfa",
			written, FormatVersion)
	}
	start, end := len(file)-rest.Len(), len(file)-sha256.Size
	if end < start || sha256.Sum256(file[:end]) != [sha256.Size]byte(file[end:]) {
		return nil, fmt.Errorf("%w: it does not match its checksum", ErrDamaged)
	}
	s := &State{}
	if !codec.Read(file[start:end], s.pass) || !s.isWhole() {
		return nil, fmt.Errorf("%w: it is not laid out as format %d", ErrDamaged, written)
	}
	return s, nil
}

func (s *State) isWhole() bool {
	c := s.Checkpoint.Calendar
	return c.RefitEvery > 0 && c.End > 0 && c.End == len(s.Ledger.Dates)
}
