package cluster

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	rt "hyfa.dev/hyfa/internal/risktest"
)

var someKey = strings.Repeat("0a", 32) + ".unit"

func open(t *testing.T, location string) *Store {
	t.Helper()
	s, err := OpenStore(t.Context(), location)
	rt.Check(t, err)
	t.Cleanup(func() { rt.Check(t, s.Close()) })
	return s
}

func TestFolderIsOneStoreByPathAndByURL(t *testing.T) {
	ctx, dir := t.Context(), filepath.Join(t.TempDir(), "new")
	byPath, byURL, other := open(t, dir), open(t, "file://"+filepath.ToSlash(dir)), open(t, t.TempDir())
	rt.Check(t, errors.Join(byPath.Put(ctx, someKey, []byte("old")), byPath.Put(ctx, someKey, []byte("new"))))
	value, err := byURL.Get(ctx, someKey)
	rt.Check(t, err)
	rt.Equal(t, "the value", string(value), "new")
	rt.Check(t, errors.Join(byURL.Delete(ctx, someKey), byURL.Delete(ctx, someKey)))
	if _, err := byPath.Get(ctx, someKey); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a deleted key gave %v", err)
	}

	rt.Check(t, os.Remove(filepath.Join(dir, idKey))) // as if both had found the store new
	for store, want := range map[*Store]bool{byURL: true, open(t, dir): true, other: false} {
		same, err := store.is(ctx, byPath.id)
		rt.Check(t, err)
		rt.Equal(t, "whether "+store.name+" is the same", same, want)
	}
}

func TestStoreTakesOnlyKeys(t *testing.T) {
	s := open(t, t.TempDir())
	for _, key := range []string{"", idKey, "../" + someKey, someKey + "/../x", someKey + "\n"} {
		_, err := s.Get(t.Context(), key)
		for _, err := range []error{err, s.Put(t.Context(), key, nil), s.Delete(t.Context(), key)} {
			rt.Fails(t, err, "is not a key")
		}
	}
}

func TestBadStores(t *testing.T) {
	for location, want := range map[string]string{
		"gs://bucket":       "not gs://",
		"file://mnt/shared": "names a host",
		"s3://me:hunter2@bucket?endpoint=http://127.0.0.1:1":  "not in the URL",
		"s3://bucket?endpoint=http://me:hunter2@127.0.0.1:1":  "not in the URL",
		"s3://me:hunter2/@bucket?endpoint=http://127.0.0.1:1": "not a valid URL",
		"store_test.go": "not a directory",
	} {
		_, err := OpenStore(t.Context(), location)
		if rt.Fails(t, err, want); strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error has the password: %v", err)
		}
	}
}
