package scaffold

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

func TestGoProjectRequiresWhatItImportsAndNoMore(t *testing.T) {
	dir := t.TempDir()
	rt.Check(t, Project{Name: "mine", Kind: risk.KindEstimator, Language: Go, Hyfa: "hyfa"}.Write(dir))
	words := func(args ...string) []string {
		command := exec.Command("go", args...)
		command.Dir, command.Env = dir, append(command.Environ(), "GOPROXY=off", "GOWORK=off")
		printed, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("go %q: %v\n%s", args, err, printed)
		}
		return slices.Compact(slices.Sorted(slices.Values(strings.Fields(string(printed)))))
	}
	imported := words("list", "-deps", "-test", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}", ".")
	required := slices.DeleteFunc(words("mod", "edit", "-print"), func(word string) bool {
		return !strings.Contains(word, ".") || !strings.Contains(word, "/") || word == "./sdk" || word == "hyfa.plugin/mine"
	})
	rt.Equal(t, "the modules", required, imported)
}
