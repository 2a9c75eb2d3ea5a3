package python_test

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// TestPythonPackage runs pytest against a fresh hyfa binary, with the interpreter that HYFA_PYTHON names.
func TestPythonPackage(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Python plugins need Unix sockets")
	}
	python := cmp.Or(os.Getenv("HYFA_PYTHON"), "python3")
	const imports = "import sys; sys.tracebacklimit = 0; import grpc, google.protobuf, numpy, pandas, pytest, sklearn"
	if printed, err := exec.CommandContext(t.Context(), python, "-c", imports).CombinedOutput(); err != nil {
		t.Skipf("%s cannot run these tests; set HYFA_PYTHON to one that can: %v: %s", python, err, printed)
	}
	dependOnSources(t)

	binary := filepath.Join(t.TempDir(), "hyfa")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "hyfa.dev/hyfa/cmd/hyfa")
	if printed, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, printed)
	}
	pytest := exec.CommandContext(t.Context(), python, "-m", "pytest", "-q", "-ra", "-p", "no:cacheprovider", "tests")
	pytest.Env = append(pytest.Environ(), "HYFA_BINARY="+binary)
	printed, err := pytest.CombinedOutput()
	t.Logf("%s", printed)
	if err != nil {
		t.Fatalf("pytest: %v", err)
	}
}

// dependOnSources lists the module's folders. Go's test cache sees what a test opens, but not what its children do.
func dependOnSources(t *testing.T) {
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "../.." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
