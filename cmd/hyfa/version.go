package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/saved"
	"hyfa.dev/hyfa/core/state"
	"hyfa.dev/hyfa/plugins"
)

// versions says what this program was built from, and which plugins and files it works with.
type versions struct {
	Version        string `json:"version"`
	Revision       string `json:"revision"`
	Modified       bool   `json:"modified"`
	Go             string `json:"go"`
	Platform       string `json:"platform"`
	InstructionSet string `json:"instruction_set"`
	Protocol       int    `json:"plugin_protocol"`
	ModelFormat    int    `json:"model_format"`
	StateFormat    int    `json:"state_format"`
}

// ownVersions takes the version that Go stamps from git, so that every way of building gives the same one.
func ownVersions() versions {
	v := versions{
		Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, InstructionSet: kernel.Best().String(),
		Protocol: plugins.ProtocolVersion, ModelFormat: saved.FormatVersion, StateFormat: state.FormatVersion,
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		v.Version = build.Main.Version
		for _, setting := range build.Settings {
			switch setting.Key {
			case "vcs.revision":
				v.Revision = setting.Value
			case "vcs.modified":
				v.Modified = setting.Value == "true"
			}
		}
	}
	return v
}

func (v versions) String() string {
	revision := cmp.Or(v.Revision, "unknown")
	if v.Modified {
		revision += ", with changes"
	}
	return fmt.Sprintf(`hyfa %s
revision         %s
built with       %s for %s
instruction set  %s
plugin protocol  %d
model format     %d
state format     %d
`, v.Version, revision, v.Go, v.Platform, v.InstructionSet, v.Protocol, v.ModelFormat, v.StateFormat)
}

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Show the versions of hyfa, its protocol and its files, and the instruction set in use",
		Example: "  hyfa version\n  hyfa version --json",
		Args:    cobra.NoArgs,
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON in place of text")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(ownVersions())
		}
		_, err := fmt.Fprint(cmd.OutOrStdout(), ownVersions())
		return err
	}
	return cmd
}
