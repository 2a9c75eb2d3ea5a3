package hcl

import (
	"bytes"
	"fmt"
	"path/filepath"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/survey"
)

// Write returns the text of a commented study. Relative paths in it start from folder.
func Write(draft *survey.Draft, folder string) ([]byte, error) {
	w := &writer{folder: folder}
	w.printf("# A first study, from hyfa init. Check it, then give it to hyfa run.\n")
	for i, file := range draft.Files {
		if err := w.dataBlock(file, draft.Names[i], draft.Market); err != nil {
			return nil, err
		}
	}
	choice := ""
	if len(draft.Foreseeing) > 0 {
		w.printf("\n# Left out, as they match the returns after their own dates: %s.\nlocals {\nexposures = [\n",
			bytes.Join(quoteAll(draft.Foreseeing), []byte(", ")))
		w.printf("%s,\n]\n}\n", bytes.Join(quoteAll(draft.Exposures), []byte(",\n")))
		choice = "exposures = local.exposures\n"
	}
	w.printf("\n# The one to start with: it chooses its own factors and memory.\nmodel \"adaptive\" {\n"+
		"%sestimator \"adaptive\" {}\n}\n", choice)
	w.printf("\n# Factors found in the returns alone.\nmodel \"statistical\" {\n"+
		"half_life = 200 # in periods\nestimator \"ffa\" { factors = %d }\n}\n", draft.Factors)
	if draft.Hybrid {
		w.exposureModels(draft, choice)
	}
	w.printf("\n# Scores each model's forecasts. Set from and to for other dates.\nbacktest {")
	if !draft.From.IsZero() {
		w.printf("\nfrom = %q # the exposures start just before\n", data.FormatDate(draft.From))
	}
	w.printf("}\n")
	return hclwrite.Format(w.text), nil
}

type writer struct {
	text   []byte
	folder string
}

func (w *writer) exposureModels(draft *survey.Draft, choice string) {
	w.printf("\n# The exposures, with statistical factors for what they miss.\nmodel \"hybrid\" {\n"+
		"%sestimator \"hfa\" { statistical = %d }\n}\n", choice, draft.Statistical)
	w.printf("\n# The exposures alone, by regression.\nmodel \"fundamental\" {\n%sestimator \"ols\" {}\n}\n", choice)
}

func (w *writer) printf(format string, args ...any) { w.text = fmt.Appendf(w.text, format, args...) }

func quote(text string) []byte { return hclwrite.TokensForValue(cty.StringVal(text)).Bytes() }

func quoteAll(texts []string) (quoted [][]byte) {
	for _, text := range texts {
		quoted = append(quoted, quote(text))
	}
	return quoted
}

// dataBlock writes a file's block, whose name may be empty. The block named market adds a column of ones.
func (w *writer) dataBlock(file *data.Profile, name, market string) error {
	w.printf("\n%s ", file.Role)
	if name != "" {
		w.printf("%s ", quote(name))
	}
	w.printf("{\n")
	for _, s := range [][2]string{
		{"path", file.Path}, {"row_labels", file.RowLabels}, {"column_labels", file.ColumnLabels},
	} {
		if err := w.path(s[0], s[1]); err != nil {
			return err
		}
	}
	for _, s := range [][2]string{
		{"encoding", file.Encoding}, {"date_format", file.DateFormat}, {"decimal", file.Decimal}, {"sheet", file.Sheet},
		{"column", file.Column}, {"date_column", file.DateColumn}, {"asset_column", file.AssetColumn},
	} {
		// The assets of exposures and industries are best found by matching them with the returns.
		if s[1] != "" && (s[0] != "asset_column" || file.Panel != nil) {
			w.printf("%s = %s\n", s[0], quote(s[1]))
		}
	}
	if file.Table > 1 {
		w.printf("table = %d\n", file.Table)
	}
	switch file.Role {
	case data.ReturnsRole:
		w.printf("kind = %q # check it: \"prices\", \"simple\", \"log\" or \"percent\"\n", file.Panel.Kind)
	case data.ExposuresRole:
		w.printf("# Every column of numbers is a factor, and must be known on its row's date; if not, set lag.\n")
		if name == market {
			w.printf("market = true # adds a column of ones\n")
		}
	}
	w.printf("}\n")
	return nil
}

func (w *writer) path(setting, path string) error {
	if path == "" {
		return nil
	}
	if !filepath.IsAbs(path) {
		var err error
		if path, err = filepath.Abs(path); err != nil {
			return err
		}
		if relative, err := filepath.Rel(w.folder, path); err == nil { // there is none across drives
			path = relative
		}
	}
	w.printf("%s = %s\n", setting, quote(filepath.ToSlash(path)))
	return nil
}
