package hcl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hyfa.dev/hyfa/core/data"
)

const mostBytes = 256 << 10

const backslashAdvice = `write a path with forward slashes, as in "C:/data/prices.csv"`

// readSource returns a file's text as UTF-8 with plain newlines, whichever editor saved it.
func readSource(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a study file, such as %s", path, filepath.Join(path, "study.hcl"))
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; hyfa init writes a study for your data files", err)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	source, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), mostBytes+1))
	if err != nil {
		return nil, err
	}
	if isData(path) {
		return nil, fmt.Errorf("%s is a data file, not a study; hyfa init writes a study for it", path)
	}
	if len(source) > mostBytes {
		return nil, fmt.Errorf("%s is over %d KiB, too large for a study file", path, mostBytes>>10)
	}
	return bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n")), nil
}

// isData reports whether a file has the extension of a table. Notepad gives .txt to a study too.
func isData(path string) bool {
	return data.Stem(path) != filepath.Base(path) && filepath.Ext(path) != ".txt"
}

var computedLabel = regexp.MustCompile(`^(estimator|selector) +(each|var|local)\.`)

// parse returns the study's syntax, or nil if it has none that can be trusted.
func (d *decoder) parse(source []byte) *hclsyntax.Body {
	tokens, _ := hclsyntax.LexConfig(source, d.name, hcl.InitialPos) // the parser repeats the lexer's errors
	if d.problems = checkComplexity(tokens); d.problems.HasErrors() {
		return nil
	}
	parsed, problems := hclsyntax.ParseConfig(source, d.name, hcl.InitialPos)
	d.sources[d.name] = parsed
	for _, p := range problems {
		switch {
		case p.Summary == "Invalid escape sequence":
			p.Detail += " A backslash starts an escape: " + backslashAdvice + "."
		case p.Context != nil && computedLabel.Match(source[p.Context.Start.Byte:]):
			p.Detail += " A label cannot be computed: to compare estimators or selectors, write a model block for each."
		}
	}
	d.unquoted = checkNumbers(tokens)
	d.problems = slices.Concat(problems, d.unquoted)
	if problems.HasErrors() {
		return nil
	}
	return parsed.Body.(*hclsyntax.Body)
}

// parseValue evaluates a constant expression, with the same guards as a file.
func parseValue(typed string) (cty.Value, hcl.Diagnostics) {
	tokens, _ := hclsyntax.LexExpression([]byte(typed), "", hcl.InitialPos) // the parser repeats the lexer's errors
	if problems := append(checkComplexity(tokens), checkNumbers(tokens)...); problems.HasErrors() {
		return cty.NilVal, problems
	}
	expression, problems := hclsyntax.ParseExpression([]byte(typed), "", hcl.InitialPos)
	if problems.HasErrors() {
		return cty.NilVal, problems
	}
	if references := expression.Variables(); len(references) > 0 {
		detail := fmt.Sprintf("The word %s has no meaning here; in a list or a map, text needs quotes.",
			references[0].RootName())
		return cty.NilVal, hcl.Diagnostics{problem(nil, "Unknown name", detail)}
	}
	return expression.Value(&hcl.EvalContext{Functions: functions})
}
