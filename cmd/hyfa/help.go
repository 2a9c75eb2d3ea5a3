package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/internal/near"
)

// addGroup adds commands under a heading of the help, which lists them in this order.
func addGroup(root *cobra.Command, heading string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: heading, Title: heading + ":"})
	for _, cmd := range commands {
		cmd.GroupID = heading
		root.AddCommand(cmd)
	}
}

// addCobraCommands adds help and completion under the last heading, and gives them examples like the others'.
func addCobraCommands(root *cobra.Command) {
	last := root.Groups()[len(root.Groups())-1].ID
	root.SetHelpCommandGroupID(last)
	root.SetCompletionCommandGroupID(last)
	root.InitDefaultCompletionCmd("completion")
	root.InitDefaultHelpCmd()

	help, _, _ := root.Find([]string{"help"})
	help.Short, help.Example = "Show a command's flags and examples", "  hyfa help run\n  hyfa help plugin new"

	completion, _, _ := root.Find([]string{"completion"})
	completion.Short = "Print the script by which a shell completes commands, studies, models and flags"
	completion.Example = "  source <(hyfa completion bash)"
	examples := map[string]string{
		"bash":       "  hyfa completion bash > ~/.local/share/bash-completion/completions/hyfa",
		"zsh":        `  hyfa completion zsh > "${fpath[1]}/_hyfa"`,
		"fish":       "  hyfa completion fish > ~/.config/fish/completions/hyfa.fish",
		"powershell": "  hyfa completion powershell | Out-String | Invoke-Expression",
	}
	for _, shell := range completion.Commands() {
		shell.Example = examples[shell.Name()]
	}
}

// guideToSubcommands makes each command that only holds others show its help, and refuse
// a mistyped one. Cobra alone would answer that with the help and a status of success.
func guideToSubcommands(root *cobra.Command) {
	for _, parent := range root.Commands() {
		if !parent.HasSubCommands() || parent.Runnable() {
			continue
		}
		parent.Args = cobra.ArbitraryArgs
		parent.RunE = func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			names := mapped(cmd.Commands(), (*cobra.Command).Name)
			return fmt.Errorf("%s has no command %q; %s", cmd.CommandPath(), args[0], near.Hint(args[0], names))
		}
	}
}
