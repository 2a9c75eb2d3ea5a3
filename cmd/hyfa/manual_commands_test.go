package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/internal/manual"
	rt "hyfa.dev/hyfa/internal/risktest"
)

const repository = "../.."

var (
	// A command starts a line or follows an operator, and runs to the next.
	commandText = regexp.MustCompile(`(?m)(?:^|[(;&|] ?|time )` +
		`((?:hyfa|go test|python3? bench/\S+)(?: +(?:'[^']*'|[^\s;&|#>)]+))*)`)
	longFlag = regexp.MustCompile(`(?:^|[ \[])--([a-z][a-z-]*)`)
	testName = regexp.MustCompile(`(?m)^func ((?:Test|Benchmark)\w+)\(`)
)

// This covers what is only mentioned, and the blocks that other tests run.
func TestTheManualNamesOnlyCommandsAndFlagsThatExist(t *testing.T) {
	root := rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, page := range manual.Pages(t, repository) {
		t.Run(filepath.Base(page.Name), func(t *testing.T) {
			texts := manual.Code(strings.ReplaceAll(page.Prose, "\n", " "))
			for _, block := range page.Blocks {
				if block.Language == "sh" {
					texts = append(texts, strings.ReplaceAll(block.Text, "\\\n", ""))
				}
			}
			for _, text := range texts {
				checkCommands(t, root, text)
			}
			if indented := regexp.MustCompile(`(?m)^    +(hyfa|go|python3?) .*`).FindString(page.Prose); indented != "" {
				t.Errorf("put this in a fenced block, so that it is run: %s", indented)
			}
		})
	}
}

func checkCommands(t *testing.T, root *cobra.Command, text string) {
	// A flag by itself may be any command's, or the one that every plugin takes.
	if flag := longFlag.FindStringSubmatch(text); strings.HasPrefix(text, "--") && flag != nil &&
		flag[1] != "debug" && !anyTakes(root, flag[1]) {
		t.Errorf("no command has the flag %s", text)
	}
	for _, match := range commandText.FindAllStringSubmatch(text, -1) {
		switch command, words := match[1], strings.Fields(match[1]); words[0] {
		case "hyfa":
			checkHyfa(t, root, command)
		case "go":
			checkGoTest(t, command)
		default:
			script := readFile(t, repository, words[1])
			for _, flag := range longFlag.FindAllStringSubmatch(command, -1) {
				if !strings.Contains(script, `"--`+flag[1]+`"`) {
					t.Errorf("%s: the script has no --%s", command, flag[1])
				}
			}
		}
	}
}

func checkHyfa(t *testing.T, root *cobra.Command, command string) {
	cmd, rest, err := root.Find(strings.Fields(command)[1:])
	if err != nil || cmd.HasSubCommands() && len(rest) > 0 && rest[0][0] >= 'a' && rest[0][0] <= 'z' {
		t.Errorf("%s: there is no such command", command)
		return
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	for _, flag := range longFlag.FindAllStringSubmatch(command, -1) {
		if cmd.Flag(flag[1]) == nil {
			t.Errorf("%s: %s has no --%s", command, cmd.CommandPath(), flag[1])
		}
	}
}

func anyTakes(cmd *cobra.Command, flag string) bool {
	cmd.InitDefaultHelpFlag()
	return cmd.Flag(flag) != nil || slices.ContainsFunc(cmd.Commands(), func(c *cobra.Command) bool {
		return anyTakes(c, flag)
	})
}

// checkGoTest wants each alternative of -run and -bench to match something in the packages.
func checkGoTest(t *testing.T, command string) {
	words := strings.Fields(strings.ReplaceAll(command, "'", ""))
	at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "./") })
	if at < 0 {
		return // it is for the reader's own project
	}
	tests := testsIn(t, words[at])
	for i, word := range words[:len(words)-1] {
		prefix := map[string]string{"-run": "Test", "-bench": "Benchmark"}[word]
		if prefix == "" || words[i+1] == "^$" {
			continue
		}
		names, _, _ := strings.Cut(words[i+1], "/")
		for pattern := range strings.SplitSeq(names, "|") {
			matches := regexp.MustCompile(pattern).MatchString
			if !slices.ContainsFunc(tests, func(name string) bool { return strings.HasPrefix(name, prefix) && matches(name) }) {
				t.Errorf("%s: nothing matches %s", command, pattern)
			}
		}
	}
}

// testsIn returns the names of the tests and benchmarks of packages such as ./core or ./core/...
func testsIn(t *testing.T, packages string) (names []string) {
	folder, recursive := strings.CutSuffix(packages, "...")
	files := os.DirFS(filepath.Join(repository, folder))
	rt.Check(t, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (!recursive || strings.HasPrefix(path, ".")):
			return fs.SkipDir
		case strings.HasSuffix(path, "_test.go"):
			for _, match := range testName.FindAllStringSubmatch(readFile(t, repository, folder, path), -1) {
				names = append(names, match[1])
			}
		}
		return nil
	}))
	return names
}
