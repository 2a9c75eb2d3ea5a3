// Package cache keeps bytes by key in a folder of limited size, which many processes may use at once.
package cache

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/rogpeppe/go-internal/robustio"
)

// DefaultLimit is the size of a cache, in bytes, unless another is chosen.
const DefaultLimit = 10e9

// The cache owns one subfolder of the folder that it is given, and in it only its entries and these two files.
const (
	subfolder    = "hyfa-cache"
	ledgerName   = "usage"    // the bytes in use; whoever changes the folder holds a lock on it
	incomingName = "incoming" // the entry being written
)

var keyForm = regexp.MustCompile(`^[0-9a-f]{64}(\.[a-z0-9]+)*$`)

// Folder is a cache on disk. Keys are a SHA-256 in lower-case hexadecimal, and a suffix such as ".done".
// When it is full, the entries that were last read or written longest ago make room.
//
// Entries are not flushed to the disk, so a power cut can damage one: values must carry their own checksum.
type Folder struct {
	// TooLarge is told of each value that is dropped for being larger than the whole cache. It may be nil.
	TooLarge func(error)

	dir   string
	limit int64
}

// Open returns the cache in dir, of at most limit bytes, and creates it if need be. Only its owner can read it.
// An empty dir stands for hyfa's folder under [os.UserCacheDir], and a limit of 0 for [DefaultLimit].
func Open(dir string, limit int64) (*Folder, error) {
	if limit < 0 {
		return nil, fmt.Errorf("a cache cannot hold %d bytes", limit)
	}
	if limit == 0 {
		limit = DefaultLimit
	}
	if dir == "" {
		home, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("there is no folder for the cache: %w; name one in HYFA_CACHE", err)
		}
		dir = filepath.Join(home, "hyfa")
	}
	dir, err := filepath.Abs(filepath.Join(dir, subfolder))
	if err != nil {
		return nil, err
	}
	f := &Folder{dir: dir, limit: limit}
	if err := f.change(func(*ledger) error { return nil }); err != nil {
		return nil, err
	}
	return f, nil
}

// Dir returns the folder that holds the entries.
func (f *Folder) Dir() string { return f.dir }

// Limit returns the most bytes that the entries may take.
func (f *Folder) Limit() int64 { return f.limit }

// Get returns the value of key, or an error that is [fs.ErrNotExist].
func (f *Folder) Get(ctx context.Context, key string) ([]byte, error) {
	path, err := f.path(ctx, key)
	if err != nil {
		return nil, err
	}
	value, err := os.ReadFile(path)
	if err == nil {
		touch(path)
	}
	return value, err
}

// Put replaces the value of key at one stroke. A value larger than the whole cache is dropped.
func (f *Folder) Put(ctx context.Context, key string, value []byte) error {
	path, err := f.path(ctx, key)
	if err != nil {
		return err
	}
	size := int64(len(value))
	if size > f.limit {
		if f.TooLarge != nil {
			f.TooLarge(fmt.Errorf("an entry of %s does not fit the cache's limit of %s; raise HYFA_CACHE_LIMIT",
				humanize.Bytes(uint64(size)), humanize.Bytes(uint64(f.limit))))
		}
		return nil
	}
	return f.change(func(l *ledger) error {
		if l.used-sizeOf(path)+size > f.limit {
			// A tenth is left free, so that a full cache is not scanned for every entry.
			if err := f.evict(l, max(0, f.limit-f.limit/10-size)+sizeOf(path), key); err != nil {
				return err
			}
		}
		// The entry is counted first: a process that is killed here leaves a count that is too high, never too low.
		replaced := sizeOf(path)
		if err := l.set(l.used + size); err != nil {
			return err
		}
		if err := f.write(path, value); err != nil {
			return errors.Join(err, l.set(l.used-size))
		}
		return l.set(l.used - replaced)
	})
}

// Delete removes key, if it is there.
func (f *Folder) Delete(ctx context.Context, key string) error {
	path, err := f.path(ctx, key)
	if err != nil {
		return err
	}
	return f.change(func(l *ledger) error {
		size := sizeOf(path)
		if err := remove(path); err != nil {
			return err
		}
		return l.set(l.used - size)
	})
}

// Usage is what a cache holds.
type Usage struct {
	Entries int
	Bytes   int64
}

// Usage counts the entries.
func (f *Folder) Usage() (Usage, error) {
	entries, bytes, err := f.scan()
	return Usage{len(entries), bytes}, err
}

// Clear removes every entry.
func (f *Folder) Clear() error {
	return f.change(func(l *ledger) error { return f.evict(l, -1, "") })
}

func (f *Folder) path(ctx context.Context, key string) (string, error) {
	if !keyForm.MatchString(key) {
		return "", fmt.Errorf("%q is not a key of the cache", key)
	}
	return filepath.Join(f.dir, key), context.Cause(ctx)
}

func (f *Folder) write(path string, value []byte) error {
	incoming := filepath.Join(f.dir, incomingName)
	err := os.WriteFile(incoming, value, 0o600)
	if err == nil {
		touch(incoming)
		err = robustio.Rename(incoming, path)
	}
	if err != nil {
		_ = os.Remove(incoming) // or else the next writer will
	}
	return err
}

// explain says what the user can do about an error from the file system.
func (f *Folder) explain(err error) error {
	const windowsDiskFull = syscall.Errno(112)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT),
		runtime.GOOS == "windows" && errors.Is(err, windowsDiskFull):
		return fmt.Errorf("the disk of the cache %s is full (%w); free some space, as \"hyfa cache clear\" does, "+
			"or name a folder on another disk in HYFA_CACHE", f.dir, err)
	}
	return fmt.Errorf("cannot use the cache %s: %w; name another folder in HYFA_CACHE", f.dir, err)
}

// touch marks an entry as just used. If it cannot, the entry is merely evicted early.
func touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }

func sizeOf(path string) int64 {
	info, err := os.Lstat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
