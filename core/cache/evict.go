package cache

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// ledger is the count of the bytes in use, which saves a scan of the folder at every change.
type ledger struct {
	file *lockedfile.File
	used int64
}

// set writes the count in place, which takes no more room on a full disk.
func (l *ledger) set(used int64) error {
	l.used = used
	_, err := l.file.WriteAt(binary.LittleEndian.AppendUint64(nil, uint64(used)), 0)
	return err
}

// change calls do while no other goroutine or process changes the folder. Readers need no lock.
func (f *Folder) change(do func(*ledger) error) (err error) {
	defer func() { err = f.explain(err) }()
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return err
	}
	file, err := lockedfile.OpenFile(filepath.Join(f.dir, ledgerName), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	// Under the lock, an entry that is half written can only be that of a killed process.
	if err := remove(filepath.Join(f.dir, incomingName)); err != nil {
		return err
	}
	l := &ledger{file: file}
	if binary.Read(file, binary.LittleEndian, &l.used) != nil || l.used < 0 || l.used > maxCount {
		if _, l.used, err = f.scan(); err != nil {
			return err
		}
	}
	return do(l)
}

// maxCount is more than any disk holds. A count above it is damaged, and sums with it could overflow.
const maxCount = 1 << 60

// scan returns the entries, and their size in all.
func (f *Folder) scan() (entries []fs.FileInfo, bytes int64, err error) {
	files, err := os.ReadDir(f.dir)
	for _, file := range files {
		if !file.Type().IsRegular() || !keyForm.MatchString(file.Name()) {
			continue
		}
		if info, err := file.Info(); err == nil {
			entries, bytes = append(entries, info), bytes+info.Size()
		}
	}
	return entries, bytes, err
}

// evict removes entries other than spare, the longest unused first, until at most target bytes are left.
func (f *Folder) evict(l *ledger, target int64, spare string) error {
	entries, used, err := f.scan()
	if err != nil {
		return err
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	var failure error
	for _, entry := range entries {
		if used <= target {
			break
		}
		if entry.Name() == spare {
			continue
		}
		if err := remove(filepath.Join(f.dir, entry.Name())); err != nil {
			failure = err // on Windows it may be open, and another entry can go in its place
		} else {
			used -= entry.Size()
		}
	}
	if used <= target {
		failure = nil
	}
	return errors.Join(failure, l.set(used))
}
