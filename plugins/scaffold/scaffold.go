// Package scaffold writes a new plugin's project: its source, a test, a study with data, and a copy of the SDK.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/simulate"
)

// The languages that have an SDK.
const (
	Go     = "go"
	Python = "python"
)

//go:embed all:templates
var templateFiles embed.FS

var validName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

// Project describes what to write.
type Project struct {
	Name     string // of the plugin, and of what it serves
	Kind     risk.Kind
	Language string
	Hyfa     string // the command that runs hyfa
}

// Source returns the name of the file that holds the mathematics.
func (p Project) Source() string {
	if p.Language == Go {
		return "main.go"
	}
	return "plugin.py"
}

// Steps returns the commands that test the project and run its study, from its folder.
func (p Project) Steps() []string {
	if p.Language == Go {
		return []string{"go test", "hyfa run study.hcl"}
	}
	return []string{"python3 -m pip install -r requirements.txt", "python3 -m unittest", "hyfa run study.hcl"}
}

// files is a project's contents, by path with forward slashes.
type files map[string][]byte

// Write creates the project in dir, which must be new or empty.
func (p Project) Write(dir string) error {
	if err := p.check(); err != nil {
		return err
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; choose another name, or another folder with --out", dir)
	}
	f, addCode := files{}, p.addGo
	if p.Language == Python {
		addCode = p.addPython
	}
	if err := errors.Join(addCode(f), f.addMarket(), f.expand(p, "study.hcl", "README.md", ".gitignore")); err != nil {
		return err
	}
	for name, content := range f {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func (p Project) check() error {
	switch {
	case !validName.MatchString(p.Name):
		return fmt.Errorf("%q cannot be a name: start with a letter, and go on with letters, digits, _ or -", p.Name)
	case p.Language == Go && (p.Name == "sdk" || p.Name == "data"):
		return fmt.Errorf("%q cannot be a name: the built program would clash with the project's folder %[1]s", p.Name)
	case p.Kind != risk.KindEstimator && p.Kind != risk.KindSelector && p.Kind != risk.KindPredictor:
		return fmt.Errorf("the kind is estimator, selector or predictor, not %q", p.Kind)
	case p.Language != Go && p.Language != Python:
		return fmt.Errorf("the language is %s or %s, not %q", Go, Python, p.Language)
	}
	return nil
}

func (f files) expand(p Project, names ...string) error {
	for _, name := range names {
		t, err := template.ParseFS(templateFiles, "templates/"+name+".tmpl")
		var content bytes.Buffer
		if err == nil {
			err = t.Execute(&content, p)
		}
		if err != nil {
			return err
		}
		f[name] = content.Bytes()
	}
	return nil
}

// addExample adds a working program as the project's source, serving under the project's name.
func (f files) addExample(p Project, from fs.FS, path string) error {
	source, err := fs.ReadFile(from, path)
	f[p.Source()] = servedName.ReplaceAll(source, []byte(`${1}"`+p.Name+`"`))
	return err
}

var servedName = regexp.MustCompile(`(Info\{Name: |\bname = )"\w+"`)

// copyTree adds the files below root, without their tests, in the folder to.
func (f files) copyTree(from fs.FS, root, to string) error {
	tree, err := fs.Sub(from, root)
	if err != nil {
		return err
	}
	return fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			f[to+"/"+path], err = fs.ReadFile(tree, path)
		}
		return err
	})
}

func (f files) addMarket() error {
	market, err := simulate.Realistic(simulate.RealisticSpec{Assets: 50, Periods: 500})
	if err != nil {
		return err
	}
	for _, file := range market.Files() {
		var content bytes.Buffer
		if err := file.Write(&content); err != nil {
			return err
		}
		if filepath.Ext(file.Name) == ".csv" {
			f["data/"+file.Name] = content.Bytes()
		}
	}
	return nil
}
