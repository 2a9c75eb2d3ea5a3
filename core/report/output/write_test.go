package output_test

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core/report/output"
	rt "hyfa.dev/hyfa/internal/risktest"
)

var errFull = errors.New("no space left")

func textFile(name, content string) output.File {
	return output.File{Name: name, Write: func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}}
}

// tree returns the content of every file below dir. A folder's name ends in a slash.
func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	rt.Check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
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
	rt.Check(t, output.Write(dir, []output.File{textFile("a", "old")}))
	rt.Check(t, os.Mkdir(filepath.Join(dir, "folder"), 0o777))
	failing := []output.File{textFile("a", "new"), {Name: "b", Write: func(io.Writer) error { return errFull }}}
	for _, target := range []string{dir, filepath.Join(dir, "new", "deep")} {
		if err := output.Write(target, failing); !errors.Is(err, errFull) {
			t.Errorf("error = %v, want %v", err, errFull)
		}
	}
	if err := output.Write(dir, []output.File{textFile("a", "new"), textFile("folder", "")}); err == nil {
		t.Error("wrote over a folder")
	}
	wantTree(t, dir, map[string]string{"a": "old", "folder/": ""})
}

func TestResultsGetOrdinaryPermissions(t *testing.T) {
	dir := t.TempDir()
	rt.Check(t, output.Write(dir, []output.File{textFile("ours", "")}))
	rt.Check(t, os.WriteFile(filepath.Join(dir, "plain"), nil, 0o666))
	ours, err := os.Stat(filepath.Join(dir, "ours"))
	rt.Check(t, err)
	plain, err := os.Stat(filepath.Join(dir, "plain"))
	rt.Check(t, err)
	if ours.Mode() != plain.Mode() {
		t.Errorf("mode = %v, want %v", ours.Mode(), plain.Mode())
	}
}

func TestPartialResultsLastUntilTheyAreReplaced(t *testing.T) {
	dir := t.TempDir()
	rt.Check(t, output.Write(dir, []output.File{textFile("a", "old")}))
	rt.Check(t, output.WritePartial(dir, []output.File{textFile("a", "half"), textFile("b", "half")}))
	wantTree(t, dir, map[string]string{"a": "old", "partial/": "", "partial/a": "half", "partial/b": "half"})
	rt.Check(t, output.Write(dir, []output.File{textFile("a", "new")}))
	wantTree(t, dir, map[string]string{"a": "new", "partial/": "", "partial/b": "half"})
	rt.Check(t, output.Write(dir, []output.File{textFile("b", "new")}))
	wantTree(t, dir, map[string]string{"a": "new", "b": "new"})
}

func TestCheckWritableLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	rt.Check(t, os.WriteFile(filepath.Join(dir, "file"), []byte("mine"), 0o666))
	rt.Check(t, output.CheckWritable(dir))
	rt.Check(t, output.CheckWritable(filepath.Join(dir, "new", "deep")))
	for _, blocked := range []string{filepath.Join(dir, "file"), filepath.Join(dir, "file", "out")} {
		if err := output.CheckWritable(blocked); err == nil || !strings.Contains(err.Error(), blocked) {
			t.Errorf("CheckWritable(%s) = %v", blocked, err)
		}
	}
	wantTree(t, dir, map[string]string{"file": "mine"})
}
