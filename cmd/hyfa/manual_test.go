//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hyfa.dev/hyfa/internal/manual"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const tutorial = "docs/tutorial.md"

// Each page is followed from top to bottom in a folder of its own. CONTRIBUTING.md gives the rules.
func TestTheManualRunsInRealProcesses(t *testing.T) {
	t.Parallel()
	files := manualFiles(t)
	for _, page := range manual.Pages(t, repository) {
		t.Run(filepath.Base(page.Name), func(t *testing.T) {
			t.Parallel()
			r := &reader{T: t, dir: t.TempDir()}
			r.env = []string{"HYFA_CACHE=" + t.TempDir()}      // which a page may clear
			if page.Name != tutorial && len(page.Blocks) > 0 { // the tutorial starts in an empty folder
				rt.Check(t, os.CopyFS(r.dir, os.DirFS(files)))
			}
			for i, block := range page.Blocks {
				t.Log(block.Place)
				r.follow(block, page.Blocks[i+1:])
			}
			if page.Name == tutorial {
				ranking := readJSON[summaryFile](t, r.dir, "mine.out", "summary.json").Ranking
				rt.Equal(t, "the models of the last study", slices.Sorted(slices.Values(ranking)),
					[]string{"adaptive", "ffa", "shrink", "steady[0.05]", "steady[0.3]"})
			}
		})
	}
}

// reader does what a page says.
type reader struct {
	*testing.T
	dir    string
	env    []string
	python bool // env has it
}

func (r *reader) follow(block manual.Block, later []manual.Block) {
	if runners, ok := strings.CutPrefix(block.Note, "run by "); ok {
		r.findRunners(block, strings.Fields(runners))
		return
	}
	if block.Note == "benchmark" {
		if strings.TrimSpace(benchmarkLine.ReplaceAllString(block.Text, "")) != "" {
			r.Errorf("%s has commands that are no benchmarks", block.Place)
		}
		return
	}
	text := r.resized(block)
	if !r.python && (block.Language == "python" || strings.Contains(text, "python3")) {
		r.needPython()
	}
	switch {
	case block.Title != "":
		r.save(block.Title, text)
		if block.Language == "hcl" && !slices.ContainsFunc(later, names(block.Title)) {
			r.Errorf("%s: no later command uses %s", block.Place, block.Title)
		}
	case block.Language == "sh":
		r.run(strings.ReplaceAll(suiteLine.ReplaceAllString(text, ""), "go run ./cmd/hyfa", "hyfa"))
	case block.Language == "hcl":
		r.save("block.hcl", completed(text))
		r.run("hyfa run block.hcl")
	case block.Language == "python":
		r.save("block.py", text)
		r.run("python3 block.py")
	case !slices.Contains([]string{"text", "csv", "json", "go"}, block.Language):
		r.Errorf("%s is in the language %q: make it sh or hcl if it is to be run, or else text", block.Place, block.Language)
	}
}

var (
	// A suiteLine runs some of the repository's tests, as the suite itself does.
	suiteLine     = regexp.MustCompile(`(?m)^go test( -v)? \./\S+( -v| -run \S+| -args.*| -[ac-z]\w* \d+)* *(#.*)?$`)
	benchmarkLine = regexp.MustCompile(`(?m)^(python3? bench/|(go run \./)?bench/|go test .*-bench ).*$`)
	firstWord     = regexp.MustCompile(`(?m)^\S+`)
)

func names(file string) func(manual.Block) bool {
	return func(b manual.Block) bool { return b.Language == "sh" && strings.Contains(b.Text, file) }
}

// resized applies a note such as "run with 5000 as 50; 500 as 100".
func (r *reader) resized(block manual.Block) string {
	text := block.Text
	if block.Note == "" {
		return text
	}
	changes, isResize := strings.CutPrefix(block.Note, "run with ")
	for change := range strings.SplitSeq(changes, "; ") {
		old, replacement, ok := strings.Cut(change, " as ")
		if !isResize || !ok || !strings.Contains(text, old) {
			r.Fatalf("%s: the note %q does not apply", block.Place, block.Note)
		}
		text = strings.ReplaceAll(text, old, replacement)
	}
	return text
}

// findRunners wants each name to be a test, or a script that calls all the programs that the block does.
func (r *reader) findRunners(block manual.Block, runners []string) {
	for _, name := range runners {
		if strings.HasPrefix(name, "Test") {
			if !slices.Contains(testsIn(r.T, "./..."), name) {
				r.Errorf("%s is said to be run by %s, but there is no such test", block.Place, name)
			}
			continue
		}
		script := readFile(r.T, repository, name)
		for _, program := range firstWord.FindAllString(block.Text, -1) {
			if !strings.Contains(script, filepath.Base(program)) {
				r.Errorf("%s is said to be run by %s, which never calls %s", block.Place, name, program)
			}
		}
	}
}

func (r *reader) save(name, text string) {
	rt.Check(r, os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o600))
}

func (r *reader) run(script string) { shell(r.T, r.dir, script, r.env...) }

// needPython skips the rest of the page if there is no Python.
func (r *reader) needPython() {
	sdk, err := filepath.Abs(filepath.Join(repository, "plugins", "python"))
	rt.Check(r, err)
	r.env, r.python = append(r.env, pythonPath(r.T), "PYTHONPATH="+sdk), true
}

// completed adds to a fragment of a study what it needs to do some work: data, a model and a job.
func completed(study string) string {
	has := func(start string) bool { return regexp.MustCompile(`(?m)^` + start).MatchString(study) }
	unless := func(start, text string) {
		if !has(start) {
			study += "\n" + text + "\n"
		}
	}
	if !has("returns ") {
		unless(`\w+ "styles"`, `exposures "styles" { path = "styles.csv" }`)
		unless("industries ", `industries "sector" { path = "sectors.csv" }`)
		unless("returns ", "returns {\npath = \"prices.csv\"\nkind = \"prices\"\n}")
	}
	const modelFree = "track|factor_test|predict|crowding"
	if has("(backtest|optimize) ") || !has("("+modelFree+") ") {
		unless("model ", "model \"ols\" {\nestimator \"ols\" {}\n}")
	}
	unless("(backtest|optimize|"+modelFree+") ", "backtest {\nfrom = \"2024-12-30\"\nwarmup = 2\n}")
	return study
}
