package data

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const maxFiles = 100_000

// dataExtensions mark the files of a folder that are read.
var dataExtensions = []string{".csv", ".tsv", ".txt", ".parquet", ".pq", ".xlsx", ".npy"}

// files returns the files that the source names, in order of name, and whether it is a folder or a glob.
func (s Source) files() (paths []string, many bool, err error) {
	info, err := os.Stat(s.Path)
	switch {
	case s.Path == "":
		return nil, false, errors.New("no file is named")
	case err == nil && info.IsDir():
		paths, err = listFolder(s.Path)
	case err != nil && strings.ContainsAny(s.Path, "*?["):
		paths, err = filepath.Glob(s.Path)
	default:
		return []string{s.Path}, false, nil
	}
	// These are what editors, Excel and macOS leave beside files.
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.IndexAny(filepath.Base(path), ".~") == 0 })
	switch {
	case err != nil:
		return nil, true, fmt.Errorf("cannot list %s: %w", s.Path, err)
	case len(paths) == 0:
		return nil, true, fmt.Errorf("%s has no data file (%s)", s.Path, strings.Join(dataExtensions, ", "))
	case len(paths) > maxFiles:
		return nil, true, fmt.Errorf("%s has %d files, and the limit is %d", s.Path, len(paths), maxFiles)
	}
	return paths, true, nil
}

func listFolder(folder string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if !entry.IsDir() && Stem(entry.Name()) != entry.Name() {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, err
}

// Stem returns a file's name without the extensions of its format: BRK.B for prices/BRK.B.csv.gz.
func Stem(path string) string {
	name := filepath.Base(path)
	unpacked := strings.TrimSuffix(name, ".gz")
	if extension := filepath.Ext(unpacked); slices.Contains(dataExtensions, strings.ToLower(extension)) {
		return strings.TrimSuffix(unpacked, extension)
	}
	return name
}
