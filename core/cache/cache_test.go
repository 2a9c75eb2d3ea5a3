package cache

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func key(i int) string { return fmt.Sprintf("%064x.done", i) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string, limit int64) *Folder {
	t.Helper()
	f, err := Open(dir, limit)
	check(t, err)
	return f
}

func wantUsage(t *testing.T, f *Folder, want Usage) {
	t.Helper()
	if got, err := f.Usage(); err != nil || got != want {
		t.Errorf("the cache holds %+v (%v), want %+v", got, err, want)
	}
}

func TestPutGetDelete(t *testing.T) {
	f, ctx := open(t, t.TempDir(), 100), t.Context()
	check(t, f.Put(ctx, key(1), []byte("first")))
	check(t, f.Put(ctx, key(1), []byte("second")))
	if got, err := f.Get(ctx, key(1)); err != nil || string(got) != "second" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, path := range []string{f.Dir(), filepath.Join(f.Dir(), key(1))} {
		if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others can read %s: %v", path, info.Mode())
		}
	}
	check(t, f.Delete(ctx, key(1)))
	check(t, f.Delete(ctx, key(1)))
	if _, err := f.Get(ctx, key(1)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a deleted entry gives %v", err)
	}
	if f.Put(ctx, "../"+key(1), nil) == nil {
		t.Error("a path was taken")
	}
	var told error
	f.TooLarge = func(err error) { told = err }
	if check(t, f.Put(ctx, key(1), make([]byte, 101))); told == nil {
		t.Error("a value larger than the cache was dropped in silence")
	}
	wantUsage(t, f, Usage{})
}

func TestTheLongestUnusedMakeRoom(t *testing.T) {
	f, ctx := open(t, t.TempDir(), 100), t.Context()
	for i := range 10 {
		check(t, f.Put(ctx, key(i), make([]byte, 10)))
	}
	check(t, f.Put(ctx, key(9), make([]byte, 10))) // in place of itself
	wantUsage(t, f, Usage{10, 100})
	_, err := f.Get(ctx, key(0))
	check(t, err)
	check(t, f.Put(ctx, key(10), make([]byte, 10)))
	for i := range 11 {
		if _, err := f.Get(ctx, key(i)); (err != nil) != (i == 1 || i == 2) {
			t.Errorf("entry %d: %v", i, err)
		}
	}
}

func TestWritersShareTheLimit(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	var writers sync.WaitGroup
	for w := range 4 {
		f := open(t, dir, 1000)
		writers.Go(func() {
			for i := range 50 {
				if err := f.Put(ctx, key(i%20), bytes.Repeat([]byte{byte(w)}, 100)); err != nil {
					t.Error(err)
				}
				if got, err := f.Get(ctx, key(i%20)); err == nil && bytes.Count(got, got[:1]) != 100 {
					t.Errorf("a torn entry: %v", got)
				}
			}
		})
	}
	writers.Wait()
	f := open(t, dir, 1000)
	usage, err := f.Usage()
	check(t, err)
	check(t, f.change(func(l *ledger) error {
		if usage.Bytes > 1000 || l.used != usage.Bytes {
			t.Errorf("%d bytes in use, and %d counted", usage.Bytes, l.used)
		}
		return nil
	}))
}

func TestOnlyItsOwnFilesGo(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	f := open(t, dir, 100)
	check(t, f.Put(ctx, key(1), make([]byte, 60)))
	others := []string{filepath.Join(dir, key(2)), filepath.Join(dir, incomingName), filepath.Join(f.Dir(), "notes.txt")}
	leftover := filepath.Join(f.Dir(), incomingName)
	for _, path := range append(others, leftover, filepath.Join(f.Dir(), ledgerName)) {
		check(t, os.WriteFile(path, []byte("some text that is no count"), 0o600))
	}
	f = open(t, dir, 100)
	if _, err := os.Stat(leftover); err == nil {
		t.Error("what a killed writer left is still there")
	}
	check(t, f.Put(ctx, key(3), make([]byte, 50)))
	wantUsage(t, f, Usage{1, 50})
	check(t, f.Clear())
	wantUsage(t, f, Usage{})
	for _, path := range others {
		_, err := os.Stat(path)
		check(t, err)
	}
}

func TestAFullDiskNamesTheWayOut(t *testing.T) {
	f := open(t, t.TempDir(), 100)
	err := f.change(func(*ledger) error { return &fs.PathError{Op: "write", Path: incomingName, Err: syscall.ENOSPC} })
	if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), f.Dir()+" is full") ||
		!strings.Contains(err.Error(), "hyfa cache clear") {
		t.Errorf("got %v", err)
	}
}
