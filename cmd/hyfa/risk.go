package main

import "github.com/spf13/cobra"

func riskCommand() *cobra.Command { return &cobra.Command{Use: "risk", Hidden: true} }
