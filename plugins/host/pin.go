package host

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Digest returns the files that hold a plugin's code, and the SHA-256 of their contents, one after another.
// They are the files that its command names. A program found in PATH counts only if it has no arguments:
// otherwise it is likely an interpreter, which says nothing of the plugin.
func (p Plugin) Digest() (files []string, digest string, err error) {
	for i, word := range p.Command {
		if i == 0 && filepath.Base(word) == word {
			if word, err = exec.LookPath(word); err != nil {
				return nil, "", err
			} else if len(p.Command) > 1 {
				continue
			}
		}
		if !filepath.IsAbs(word) {
			word = filepath.Join(p.Dir, word)
		}
		if info, err := os.Stat(word); i == 0 || err == nil && info.Mode().IsRegular() {
			files = append(files, word)
		}
	}
	if len(files) == 0 {
		return nil, "", errors.New("its command names no file to pin; give the path of its program or script")
	}
	hash := sha256.New()
	for _, path := range files {
		file, err := os.Open(path)
		if err != nil {
			return nil, "", err
		}
		_, err = io.Copy(hash, file)
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, "", err
		}
	}
	return files, hex.EncodeToString(hash.Sum(nil)), nil
}

// checkPin runs before every launch, since a file may be replaced in the middle of a study.
func (p Plugin) checkPin() error {
	if p.SHA256 == "" {
		return nil
	}
	files, digest, err := p.Digest()
	if err == nil && !strings.EqualFold(digest, p.SHA256) {
		err = fmt.Errorf("the SHA-256 of %s is %s, but it is pinned to %s", strings.Join(files, " and "), digest, p.SHA256)
	}
	return err
}
