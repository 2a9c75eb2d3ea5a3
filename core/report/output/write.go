// Package output writes sets of files without ever leaving half of one, and spells tables as CSV or Parquet.
package output

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// PartialDir is the folder, below the results, for what finished before a failure.
const PartialDir = "partial"

// stagePrefix starts the name of a folder in which files wait until all are written.
const stagePrefix = ".hyfa-"

// File is a file's name, without a folder, and the means to write it.
type File struct {
	Name  string
	Write func(io.Writer) error

	Supersedes []string // the files that would pass for part of the same result
}

// superseded returns what the files make stale without replacing it, such as tables of another form or format.
func superseded(files []File) (stale []string) {
	for _, file := range files {
		stale = append(stale, file.Supersedes...)
	}
	return slices.DeleteFunc(stale, func(name string) bool {
		return slices.ContainsFunc(files, func(f File) bool { return f.Name == name })
	})
}

// Write puts the files in dir, which it creates if need be. They take their names only once all are on disk,
// so that a failure to write leaves earlier results as they were, and nothing else. Even if the process is killed,
// dir never holds old files beside new ones, and it holds the last of the files only together with all the others.
//
// It then removes what the files make stale: their namesakes in PartialDir, and those that they supersede.
func Write(dir string, files []File) error {
	if err := replace(dir, files); err != nil {
		return err
	}
	partial := filepath.Join(dir, PartialDir)
	if !isDir(partial) {
		return nil
	}
	stale := superseded(files)
	for _, file := range files {
		stale = append(stale, file.Name)
	}
	err := remove(partial, stale)
	_ = os.Remove(partial) // fails, as it should, while anything else is in it
	return err
}

// WritePartial writes the files as Write does, but under dir's PartialDir, and leaves the rest of dir alone.
func WritePartial(dir string, files []File) error {
	return replace(filepath.Join(dir, PartialDir), files)
}

// CheckWritable reports whether results could be written to dir, so that a long run can fail before it starts.
// It leaves nothing behind.
func CheckWritable(dir string) error {
	return withStage(dir, func(string) error { return nil })
}

// WouldReplace reports whether writing files of the given names to dir could cost the file at path.
func WouldReplace(dir string, names []string, path string) bool {
	input, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(names, func(name string) bool {
		result, err := os.Stat(filepath.Join(dir, name))
		return err == nil && os.SameFile(input, result)
	})
}

// ClearLeftovers removes what killed writers left in dir. No other may be at work there.
func ClearLeftovers(dir string) {
	entries, _ := os.ReadDir(dir) // leftovers take room, but are no reason to fail
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), stagePrefix) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

func replace(dir string, files []File) error {
	return withStage(dir, func(stage string) error {
		for _, file := range files {
			target := filepath.Join(dir, file.Name)
			if isDir(target) { // found now, or its rename would fail after others had succeeded
				return fmt.Errorf("%s is a folder", file.Name)
			}
			if err := create(filepath.Join(stage, file.Name), file.Write); err != nil {
				return fmt.Errorf("%s: %w", file.Name, withoutPath(err))
			}
		}
		return swap(dir, stage, files)
	})
}

// swap moves the old files out of dir, from the last back, and then the staged ones in. The first replaces its
// namesake in one step, so a lone file is never missing.
func swap(dir, stage string, files []File) error {
	if len(files) == 0 {
		return nil
	}
	names := superseded(files)
	for _, file := range files[1:] {
		names = append(names, file.Name)
	}
	var retired []string
	old := func(name string) string { return filepath.Join(stage, stagePrefix+name) }
	undo := func(err error) error { // as when Windows will not move a file that a spreadsheet has open
		for _, name := range slices.Backward(retired) {
			err = errors.Join(err, os.Rename(old(name), filepath.Join(dir, name)))
		}
		return err
	}
	for _, name := range slices.Backward(names) {
		if isDir(filepath.Join(dir, name)) { // it is the user's, and would go with the stage
			continue
		}
		if err := os.Rename(filepath.Join(dir, name), old(name)); err == nil {
			retired = append(retired, name)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return undo(err)
		}
	}
	for _, file := range files {
		if err := os.Rename(filepath.Join(stage, file.Name), filepath.Join(dir, file.Name)); err != nil {
			return undo(err)
		}
		retired = nil // with a new file in place, the old ones must stay away
	}
	return nil
}

// withStage runs work with a temporary folder inside dir, from where a rename stays on one file system.
// Afterwards it removes that folder, and those that it had to make if they are still empty.
func withStage(dir string, work func(stage string) error) (err error) {
	dir = filepath.Clean(dir)
	made := missingDirs(dir)
	defer func() {
		for _, folder := range made {
			_ = os.Remove(folder) // fails, as it should, if results went into it
		}
		if err != nil {
			err = fmt.Errorf("cannot write to %s: %w", dir, err)
		}
	}()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(dir, stagePrefix)
	if err != nil {
		return withoutPath(err)
	}
	defer os.RemoveAll(stage)
	return work(stage)
}

// missingDirs returns dir and its parents as far as they do not exist, deepest first.
func missingDirs(dir string) []string {
	var missing []string
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}

func create(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	buffered := bufio.NewWriter(file)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return file.Sync() // some file systems report a full disk only here
}

func remove(dir string, names []string) error {
	for _, name := range names {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func isDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// withoutPath drops a temporary name from an error, as it would mean nothing to the user.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
