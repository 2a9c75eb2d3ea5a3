package sweep

import (
	"fmt"
	"io/fs"
)

// Failure is the error of a model itself, which would come again.
type Failure struct{ Err error }

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

// Refusal is the error of a worker that may not do a unit. Another worker might.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

func refuse(format string, args ...any) error { return &Refusal{fmt.Sprintf(format, args...)} }

// missing is what should be in a cluster's store, and is not.
type missing string

func (m missing) Error() string {
	return fmt.Sprintf("the store has lost %s, or the run and the worker were given different stores", string(m))
}

func (missing) Unwrap() error { return fs.ErrNotExist }

// storeError is the store's own, which is no model's fault.
type storeError struct{ error }

func (e storeError) Unwrap() error { return e.error }

// unsaved is the store's error on taking a record that is whole.
type unsaved struct{ storeError }

func (e unsaved) Unwrap() error { return e.storeError }
