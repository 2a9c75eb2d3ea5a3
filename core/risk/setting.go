package risk

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// SettingError blames one setting of a study, so that a front end can show where it was written.
//
// Path names the setting as a study file does, with block types, block names and an attribute:
// {"returns", "kind"}, {"exposures", "styles", "path"}, {"model", "hybrid", "estimator", "factors"}.
// It may stop at a block.
type SettingError struct {
	Path []string
	Err  error
}

func (e *SettingError) Error() string { return strings.Join(e.Path, ".") + ": " + e.Err.Error() }

func (e *SettingError) Unwrap() error { return e.Err }

// OptionErrorf returns an error that blames the named option.
func OptionErrorf(option, format string, args ...any) error {
	return &SettingError{Path: []string{option}, Err: fmt.Errorf(format, args...)}
}

// Blame places err under path. An error that already blames a setting keeps it, below path,
// and joined errors are placed one by one. Blame(nil) is nil.
func Blame(err error, path ...string) error {
	switch e := err.(type) { //nolint:errorlint // looking through wrappers would drop their text
	case nil:
		return nil
	case *SettingError:
		return &SettingError{Path: slices.Concat(path, e.Path), Err: e.Err}
	case interface{ Unwrap() []error }:
		var placed []error
		for _, each := range e.Unwrap() {
			placed = append(placed, Blame(each, path...))
		}
		return errors.Join(placed...)
	default:
		return &SettingError{Path: path, Err: err}
	}
}
