package main

import "github.com/spf13/cobra"

func pluginCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "plugin",
		Short:   "Write, check and list estimators, selectors and predictors",
		Example: "  hyfa plugin list\n  hyfa plugin new mine --lang python",
	}
	cmd.AddCommand(pluginNewCommand(), pluginCheckCommand(), pluginListCommand(), pluginDescribeCommand())
	return cmd
}
