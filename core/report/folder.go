package report

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/report/output"
	"hyfa.dev/hyfa/core/state"
)

// The files that a Folder has beside the model's.
const (
	StateName = "state.hyfa"
	lockName  = ".lock"
)

// Folder holds a model that is kept up to date, and its state. Only one process at a time has it open.
type Folder struct {
	dir    string
	unlock func()
	saved  [sha256.Size]byte // the checksum that ends the state's file, as State read it
}

// OpenFolder makes dir if need be, waits until no other process has it open, and clears away what killed ones left.
// It calls waiting if that takes a while. The system frees the lock when its process ends, however that happens.
func OpenFolder(ctx context.Context, dir string, waiting func()) (*Folder, error) {
	f := &Folder{dir: dir}
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		f.unlock, err = lock(ctx, filepath.Join(dir, lockName), waiting)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	output.ClearLeftovers(dir)
	return f, nil
}

func lock(ctx context.Context, path string, waiting func()) (func(), error) {
	const patience = 200 * time.Millisecond
	defer time.AfterFunc(patience, waiting).Stop()
	var unlock func()
	done := make(chan error)
	go func() {
		var err error
		unlock, err = lockedfile.MutexAt(path).Lock()
		select {
		case done <- err:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	select {
	case err := <-done:
		return unlock, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Close lets the next process in.
func (f *Folder) Close() { f.unlock() }

// State returns the saved state, or nil if there is none yet.
func (f *Folder) State() (*state.State, error) {
	path := filepath.Join(f.dir, StateName)
	file, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s, err := state.Parse(file)
	if errors.Is(err, state.ErrDamaged) {
		return nil, fmt.Errorf("%s: %w; put back a copy, or remove it to start afresh", path, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f.saved = [sha256.Size]byte(file[len(file)-sha256.Size:])
	return s, nil
}

// ReadState is [Folder.State] for a reader, who needs no lock, since a state is replaced in one step.
func ReadState(dir string) (*state.State, error) { return (&Folder{dir: dir}).State() }

// Holds reports whether the model's files are those that were written with the state, and in the given format.
func (f *Folder) Holds(s *state.State, format output.Format) bool {
	inFormat := func(file state.File) bool { return filepath.Ext(file.Name) == "."+string(format) }
	return slices.ContainsFunc(s.Files, inFormat) && !slices.ContainsFunc(s.Files, f.lacks)
}

func (f *Folder) lacks(want state.File) bool {
	file, err := os.Open(filepath.Join(f.dir, want.Name))
	if err != nil {
		return true
	}
	defer file.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return err != nil || !bytes.Equal(digest.Sum(nil), want.SHA256)
}

// Save writes an update's model, and then its state, which lists the model's files. If it stops between the two, the
// next update makes the same model again. With no model, it writes the state only if that has changed.
func (f *Folder) Save(u *core.Updated, format output.Format) error {
	stateFile := []output.File{{Name: StateName, Write: u.State.Write}}
	if u.Fitted == nil {
		if u.State.Checksum() == f.saved {
			return nil
		}
		return output.Write(f.dir, stateFile)
	}
	files := ModelFiles(u.Fitted, format)
	digests := make([]hash.Hash, len(files))
	for i, file := range files {
		digests[i] = sha256.New()
		files[i].Write = func(w io.Writer) error { return file.Write(io.MultiWriter(w, digests[i])) }
	}
	if err := output.Write(f.dir, files); err != nil {
		return err
	}
	for i, file := range files {
		u.State.Files = append(u.State.Files, state.File{Name: file.Name, SHA256: digests[i].Sum(nil)})
	}
	return output.Write(f.dir, stateFile)
}
