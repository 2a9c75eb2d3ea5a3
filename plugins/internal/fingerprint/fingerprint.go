// Package fingerprint hashes what shapes a plugin's results, and leaves out where it lies.
package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// Hash is a SHA-256 that keeps its errors until Sum.
type Hash struct {
	sum hash.Hash
	dir string
	err error
}

// New returns an empty hash, for a plugin that runs in dir.
func New(dir string) *Hash {
	dir, err := filepath.Abs(dir)
	return &Hash{sum: sha256.New(), dir: dir, err: err}
}

// Sum returns the hash in hexadecimal.
func (h *Hash) Sum() (string, error) { return hex.EncodeToString(h.sum.Sum(nil)), h.err }

// Text adds text as it is.
func (h *Hash) Text(text string) { fmt.Fprintf(h.sum, "%d:%s", len(text), text) }

// Word adds text that may be a path. A file counts by its contents, unless it is a log, and a path within the plugin's
// folder by the part below that.
func (h *Hash) Word(word string) {
	path := word
	if !filepath.IsAbs(word) {
		path = filepath.Join(h.dir, word)
	} else if below, err := filepath.Rel(h.dir, word); err == nil && filepath.IsLocal(below) {
		word = below
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && filepath.Ext(path) != ".log" {
		h.file(path)
	} else {
		h.Text(word)
	}
}

// Executable adds the running program.
func (h *Hash) Executable() {
	if runtime.GOOS == "linux" {
		h.file("/proc/self/exe") // which stays the same when a build replaces the file
		return
	}
	path, err := os.Executable()
	h.err = errors.Join(h.err, err)
	h.file(path)
}

func (h *Hash) file(path string) {
	file, err := os.Open(path)
	if err == nil {
		contents := sha256.New()
		_, err = io.Copy(contents, file)
		err = errors.Join(err, file.Close())
		fmt.Fprintf(h.sum, "file %x", contents.Sum(nil))
	}
	h.err = errors.Join(h.err, err)
}
