package hcl

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/survey"
)

// Write returns the text of a commented study. Relative paths in it start from folder.
func Write(draft *survey.Draft, folder string) ([]byte, error) {
	w := &writer{folder: folder}
	w.printf("# A first study, from hyfa init. Check it, then give it to hyfa run.\n")
	for _, file := range draft.Files {
		if err := w.dataBlock(file); err != nil {
			return nil, err
		}
	}
	w.printf("\n# Factors found in the returns alone.\nmodel \"statistical\" {\n"+
		"half_life = 200 # in periods\nestimator \"ffa\" { factors = %d }\n}\n", draft.Factors)
	if draft.Hybrid {
		w.printf("\n# The exposures, with statistical factors for what they miss.\nmodel \"hybrid\" {\n"+
			"estimator \"hfa\" { statistical = %d }\n}\n", draft.Statistical)
		w.printf("\n# The exposures alone, by regression.\nmodel \"fundamental\" {\nestimator \"ols\" {}\n}\n")
	}
	w.printf("\n# Scores each model's forecasts. Set from and to for other dates.\nbacktest {}\n")
	return hclwrite.Format(w.text), nil
}

type writer struct {
	text      []byte
	folder    string
	names     []string // of the blocks so far
	hasMarket bool
}

func (w *writer) printf(format string, args ...any) { w.text = fmt.Appendf(w.text, format, args...) }

func quote(text string) []byte { return hclwrite.TokensForValue(cty.StringVal(text)).Bytes() }

func (w *writer) dataBlock(file *data.Profile) error {
	w.printf("\n%s ", file.Role)
	if file.Role == data.ExposuresRole || file.Role == data.IndustriesRole {
		name := data.Stem(file.Path)
		for slices.Contains(w.names, name) {
			name += "_2"
		}
		w.names = append(w.names, name)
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
		if !w.hasMarket && !slices.Contains(file.Numbers, "market") {
			w.printf("market = true # adds a column of ones\n")
		}
		w.hasMarket = true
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
