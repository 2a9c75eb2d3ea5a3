package main

import "github.com/spf13/cobra"

func factorsCommand() *cobra.Command { return &cobra.Command{Use: "factors", Hidden: true} }
