package sweep

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"sync"

	"hyfa.dev/hyfa/internal/codec"
)

// Store keeps bytes by key. A key is 64 hexadecimal digits, a dot and a word. Many goroutines and processes may use
// a store at once, and it may forget any value at any time.
type Store interface {
	// Get fails with [fs.ErrNotExist] if there is no such value.
	Get(ctx context.Context, key string) ([]byte, error)
	// Put replaces any earlier value at one stroke.
	Put(ctx context.Context, key string, value []byte) error
	// Delete does not fail if there is no such value.
	Delete(ctx context.Context, key string) error
}

// What the store holds under a hash.
const (
	dataSuffix    = ".data"
	unitSuffix    = ".unit"
	stageSuffix   = ".part" // a walk's latest checkpoint
	scriptSuffix  = ".join" // the same, of a walk that follows its parts' choices
	recordSuffix  = ".done"
	failureSuffix = ".fail" // the periods that finished before a failure
)

// piece is a value that the store can hold.
type piece interface{ Pass(*codec.Codec) }

// seal covers the key too, so that no value passes for another.
func seal(key string, content []byte) []byte {
	hash := sha256.New()
	hash.Write([]byte(key))
	hash.Write(content)
	return hash.Sum(nil)
}

func save(ctx context.Context, store Store, key string, content []byte) error {
	return store.Put(ctx, key, append(content, seal(key, content)...))
}

func saveFrom(ctx context.Context, store Store, key string, p piece) error {
	var content bytes.Buffer
	if err := codec.Write(&content, p.Pass); err != nil {
		return err
	}
	return save(ctx, store, key, content.Bytes())
}

// load takes a damaged value for a missing one, so that it is made again.
func load(ctx context.Context, store Store, key string) (content []byte, found bool, err error) {
	value, err := store.Get(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	}
	end := len(value) - sha256.Size
	if err != nil || end < 0 || !bytes.Equal(seal(key, value[:end]), value[end:]) {
		return nil, false, err
	}
	return value[:end], true, nil
}

func loadInto(ctx context.Context, store Store, key string, p piece) (found bool, err error) {
	content, found, err := load(ctx, store, key)
	return found && codec.Read(content, p.Pass), err
}

// memoryStore serves a run that has no cache.
type memoryStore struct{ values sync.Map }

func (m *memoryStore) Get(_ context.Context, key string) ([]byte, error) {
	if value, found := m.values.Load(key); found {
		return value.([]byte), nil
	}
	return nil, fs.ErrNotExist
}

func (m *memoryStore) Put(_ context.Context, key string, value []byte) error {
	m.values.Store(key, value)
	return nil
}

func (m *memoryStore) Delete(_ context.Context, key string) error {
	m.values.Delete(key)
	return nil
}
