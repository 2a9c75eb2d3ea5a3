package hcl

import (
	"bytes"
	_ "embed"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/survey"
	"hyfa.dev/hyfa/internal/grid"
)

//go:embed draft.tmpl
var draftTemplate string

// Write returns the text of a commented study. Relative paths in it start from folder, which is absolute.
func Write(draft *survey.Draft, folder string) ([]byte, error) {
	study, err := template.New("study").Funcs(template.FuncMap{
		"quote":   quote,
		"list":    quoteAll,
		"comment": grid.Printable, // so that it keeps to its line
		"date":    data.FormatDate,
		"path":    func(path string) (string, error) { return quotePath(path, folder) },
	}).Parse(draftTemplate)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := study.Execute(&text, draft); err != nil {
		return nil, err
	}
	return hclwrite.Format(text.Bytes()), nil
}

func quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

func quoteAll(separator string, texts []string) string {
	var quoted []string
	for _, text := range texts {
		quoted = append(quoted, quote(text))
	}
	return strings.Join(quoted, separator)
}

// quotePath spells a path from the working folder as one from the given folder.
func quotePath(path, folder string) (_ string, err error) {
	if !filepath.IsAbs(path) {
		if path, err = filepath.Abs(path); err != nil {
			return "", err
		}
		if relative, err := filepath.Rel(folder, path); err == nil { // there is none across drives
			path = relative
		}
	}
	return quote(filepath.ToSlash(path)), nil
}
