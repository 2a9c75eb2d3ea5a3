package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	rt "hyfa.dev/hyfa/internal/risktest"
)

func visibleCommands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			all = append(all, visibleCommands(sub)...)
		}
	}
	return all
}

func TestEveryCommandHasAHeadingAndExamplesThatParse(t *testing.T) {
	invocation := regexp.MustCompile(`\bhyfa ([^#>|&)\n]*)`) // up to the shell's own syntax
	for _, cmd := range visibleCommands(rootCommand()) {
		t.Run(cmd.CommandPath(), func(t *testing.T) {
			if cmd.Parent() == cmd.Root() && cmd.GroupID == "" {
				t.Error("it stands under no heading; add it with addGroup")
			}
			if cmd.Short == "" || !strings.Contains(cmd.Example, cmd.CommandPath()) {
				t.Fatal("it needs a description, and an example of its use")
			}
			for _, example := range invocation.FindAllStringSubmatch(strings.ReplaceAll(cmd.Example, "\\\n", ""), -1) {
				called, rest, err := rootCommand().Find(strings.Fields(example[1]))
				rt.Check(t, err)
				rt.Check(t, called.ParseFlags(rest))
				rt.Check(t, called.ValidateArgs(called.Flags().Args()))
				if called.HasSubCommands() {
					t.Errorf("%q names no command that does anything", example[0])
				}
			}
		})
	}
}
