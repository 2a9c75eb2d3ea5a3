package hcl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/internal/grid"
)

// Limits on what is shown, for when the wrong file is given as a study.
const (
	mostProblems = 20
	longestLine  = 1000
)

// Error is one or more problems with a study. Its text shows each under a heading of its own that starts with
// "Error:", with the file, the line and a snippet, so it needs no prefix.
type Error struct {
	text  string
	cause error
}

func (e *Error) Error() string { return e.text }

// Unwrap returns the error that was explained, if there was one.
func (e *Error) Unwrap() error { return e.cause }

// Explain rewrites every *risk.SettingError in err, also inside errors.Join, as a diagnostic with file, line and
// snippet. It points at the longest prefix of the error's Path that was written in the file.
// Other errors keep their text, errors.Is and errors.As still see them all, and nil stays nil.
func (f *File) Explain(err error) error {
	if !blamesSetting(err) {
		return err
	}
	explained := f.newError(f.diagnose(err))
	explained.cause = err
	return explained
}

func blamesSetting(err error) bool {
	_, blames := errors.AsType[*risk.SettingError](err)
	return blames
}

func (f *File) diagnose(err error) hcl.Diagnostics {
	if !blamesSetting(err) {
		return hcl.Diagnostics{problem(nil, err.Error(), "")}
	}
	var problems hcl.Diagnostics
	switch e := err.(type) { //nolint:errorlint // this walks the tree one level at a time
	case *Error:
		problems = f.diagnose(e.cause)
	case *risk.SettingError:
		problems = append(problems, problem(f.locate(e.Path), strings.Join(e.Path, "."), e.Err.Error()))
	case interface{ Unwrap() []error }:
		for _, each := range e.Unwrap() {
			problems = append(problems, f.diagnose(each)...)
		}
	case interface{ Unwrap() error }:
		problems = f.diagnose(e.Unwrap())
		context := strings.Trim(strings.Replace(err.Error(), e.Unwrap().Error(), "", 1), ": ")
		for _, p := range problems {
			p.Summary = strings.TrimPrefix(context+": "+p.Summary, ": ")
		}
	}
	return problems
}

// locate returns the range of the longest prefix of path that was written, or nil if none was.
func (f *File) locate(path []string) *hcl.Range {
	for n := len(path); n > 0; n-- {
		if where, written := f.places[placeOf(path[:n]...)]; written {
			return &where
		}
	}
	return nil
}

func problem(where *hcl.Range, summary, detail string) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Subject: where, Summary: summary, Detail: detail}
}

func (f *File) newError(problems hcl.Diagnostics) *Error {
	problems = distinct(problems)
	slices.SortStableFunc(problems, func(a, b *hcl.Diagnostic) int { return cmp.Compare(lineOf(a), lineOf(b)) })
	var text strings.Builder
	writer := hcl.NewDiagnosticTextWriter(&text, f.sources, 0, false)
	_ = writer.WriteDiagnostics(problems[:min(len(problems), mostProblems)]) // a Builder never fails
	if more := len(problems) - mostProblems; more > 0 {
		fmt.Fprintf(&text, "%d more problems are not shown.", more)
	}
	return &Error{text: printable(strings.TrimSpace(text.String()))}
}

// distinct drops the problems that repeat an earlier one, as the models of a for_each do.
func distinct(problems hcl.Diagnostics) hcl.Diagnostics {
	seen := map[string]bool{}
	return slices.DeleteFunc(problems, func(p *hcl.Diagnostic) bool {
		setting := p.Summary[strings.LastIndex(p.Summary, ".")+1:] // without the model's name
		key := fmt.Sprint(p.Subject, setting, p.Detail)
		repeats := seen[key] && p.Subject != nil
		seen[key] = true
		return repeats
	})
}

func lineOf(p *hcl.Diagnostic) int {
	if p.Subject == nil {
		return 0
	}
	return p.Subject.Start.Line
}

// printable makes snippets fit for a terminal, whatever bytes the file holds.
func printable(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if len(line) > longestLine {
			lines[i] = strings.ToValidUTF8(line[:longestLine], "") + "..."
		}
	}
	return grid.PrintableLines(strings.Join(lines, "\n"))
}

// sentence completes a subject with an error's text, and a full stop unless that ends in a question.
func sentence(subject string, err error) string {
	if strings.HasSuffix(err.Error(), "?") {
		return fmt.Sprintf("%s %v", subject, err)
	}
	return fmt.Sprintf("%s %v.", subject, err)
}
