package report_test

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core/report"
)

var errFull = errors.New("no space left")

func textFile(name, content string) report.File {
	return report.File{Name: name, Write: func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree returns the content of every file below dir. A folder's name ends in a slash.
func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() {
			found[name+"/"] = ""
			return nil
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(content)
		return err
	}))
	return found
}

func wantTree(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	if got := tree(t, dir); !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	dir := t.TempDir()
	check(t, report.Write(dir, []report.File{textFile("a", "old")}))
	check(t, os.Mkdir(filepath.Join(dir, "folder"), 0o777))
	failing := []report.File{textFile("a", "new"), {Name: "b", Write: func(io.Writer) error { return errFull }}}
	for _, target := range []string{dir, filepath.Join(dir, "new", "deep")} {
		if err := report.Write(target, failing); !errors.Is(err, errFull) {
			t.Errorf("error = %v, want %v", err, errFull)
		}
	}
	if err := report.Write(dir, []report.File{textFile("a", "new"), textFile("folder", "")}); err == nil {
		t.Error("wrote over a folder")
	}
	wantTree(t, dir, map[string]string{"a": "old", "folder/": ""})
}

func TestResultsGetOrdinaryPermissions(t *testing.T) {
	dir := t.TempDir()
	check(t, report.Write(dir, []report.File{textFile("ours", "")}))
	check(t, os.WriteFile(filepath.Join(dir, "plain"), nil, 0o666))
	ours, err := os.Stat(filepath.Join(dir, "ours"))
	check(t, err)
	plain, err := os.Stat(filepath.Join(dir, "plain"))
	check(t, err)
	if ours.Mode() != plain.Mode() {
		t.Errorf("mode = %v, want %v", ours.Mode(), plain.Mode())
	}
}

func TestPartialResultsLastUntilTheyAreReplaced(t *testing.T) {
	dir := t.TempDir()
	check(t, report.Write(dir, []report.File{textFile("a", "old")}))
	check(t, report.WritePartial(dir, []report.File{textFile("a", "half"), textFile("b", "half")}))
	wantTree(t, dir, map[string]string{"a": "old", "partial/": "", "partial/a": "half", "partial/b": "half"})
	check(t, report.Write(dir, []report.File{textFile("a", "new")}))
	wantTree(t, dir, map[string]string{"a": "new", "partial/": "", "partial/b": "half"})
	check(t, report.Write(dir, []report.File{textFile("b", "new")}))
	wantTree(t, dir, map[string]string{"a": "new", "b": "new"})
}

func TestAModelReplacesItsOtherForm(t *testing.T) {
	dir := t.TempDir()
	factorNames := []string{"changes.csv", "exposures.csv", "factor_covariance.csv", "model.json", "specific_variance.csv"}
	for _, step := range []struct {
		files []report.File
		want  []string
	}{
		{report.ModelFiles(fitted(factorModel()), report.CSV), factorNames},
		{report.ModelFiles(fitted(fullModel()), report.Parquet),
			[]string{"changes.parquet", "covariance.parquet", "model.json"}},
		{report.ModelFiles(fitted(factorModel()), report.CSV), factorNames},
	} {
		check(t, report.Write(dir, step.files))
		if got := slices.Sorted(maps.Keys(tree(t, dir))); !slices.Equal(got, step.want) {
			t.Errorf("the folder holds %v, want %v", got, step.want)
		}
	}
}

func TestCheckWritableLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "file"), []byte("mine"), 0o666))
	check(t, report.CheckWritable(dir))
	check(t, report.CheckWritable(filepath.Join(dir, "new", "deep")))
	for _, blocked := range []string{filepath.Join(dir, "file"), filepath.Join(dir, "file", "out")} {
		if err := report.CheckWritable(blocked); err == nil || !strings.Contains(err.Error(), blocked) {
			t.Errorf("CheckWritable(%s) = %v", blocked, err)
		}
	}
	wantTree(t, dir, map[string]string{"file": "mine"})
}
