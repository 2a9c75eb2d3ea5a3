package main

import "github.com/spf13/cobra"

func updateCommand() *cobra.Command { return &cobra.Command{Use: "update", Hidden: true} }
