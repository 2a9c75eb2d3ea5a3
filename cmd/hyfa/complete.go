package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hyfa.dev/hyfa/bench"
	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/hcl"
	"hyfa.dev/hyfa/plugins/conformance"
)

// Completion goes by the placeholders in each command's help, so a new command needs no code here.
// It starts no plugin and reads no data: pressing Tab must be quick, and run nothing that a study names.

// addCompletions teaches a command, and those below it, to complete their arguments and the values of their flags.
func addCompletions(cmd *cobra.Command) {
	if cmd.ValidArgs == nil && cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = completeArgument
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, flagCompletion(cmd, flag)) // a command's own choice stays
	})
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}

func completeArgument(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	placeholders := strings.Fields(strings.NewReplacer("[flags]", "", "[", "", "]", "").Replace(cmd.Use))[1:]
	switch {
	case strings.Contains(cmd.Use, "..."):
		return nil, cobra.ShellCompDirectiveDefault
	case len(args) >= len(placeholders):
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	switch placeholder := placeholders[len(args)]; {
	case placeholder == "NAME" && cmd.Name() == "describe":
		return completeBuiltIn(cmd, args, typed)
	case placeholder == "NAME":
		return nil, cobra.ShellCompDirectiveNoFileComp
	case strings.HasSuffix(placeholder, "_DIR"):
		return nil, cobra.ShellCompDirectiveFilterDirs
	case filepath.Ext(placeholder) != "":
		return []string{filepath.Ext(placeholder)[1:]}, cobra.ShellCompDirectiveFilterFileExt
	}
	return nil, cobra.ShellCompDirectiveDefault
}

// flagChoices has the values of the flags that take one of a few, by flag or by command and flag.
var flagChoices = map[string][]string{
	"kind":         {"prices", "simple", "log", "percent"},
	"new kind":     {"estimator", "selector", "predictor"},
	"lang":         {"go", "python"},
	"date-format":  {"dmy", "mdy", "ymd"},
	"dated":        {"close", "held"},
	"unit":         {"fraction", "percent", "value"},
	"distribution": {"normal", "t4", "t5", "t8"},
	"experiment":   {"1", "2", "3"},
	"job":          bench.Jobs,
}

func flagCompletion(cmd *cobra.Command, flag *pflag.Flag) cobra.CompletionFunc {
	name := strings.TrimPrefix(flag.Name, "benchmark-")
	for _, key := range []string{cmd.Name() + " " + name, name} {
		if choices, ok := flagChoices[key]; ok {
			return oneOf(choices)
		}
	}
	switch name {
	case "model":
		return completeModel
	case "var":
		return completeLabel("variable")
	case "attach":
		return completeLabel("plugin")
	case "study":
		return cobra.FixedCompletions([]string{"hcl"}, cobra.ShellCompDirectiveFilterFileExt)
	case "component":
		return completeBuiltIn
	case "only", "skip":
		return oneOf(conformance.Names())
	case "isa":
		return oneOf(mapped(kernel.Supported(), kernel.ISA.String))
	}
	switch placeholder, _ := pflag.UnquoteUsage(flag); {
	case placeholder == "folder" || name == "store":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case placeholder == "file":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	case strings.Contains(placeholder, "|"):
		return oneOf(strings.Split(placeholder, "|"))
	}
	return cobra.NoFileCompletions
}

func oneOf(choices []string) cobra.CompletionFunc {
	return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
}

// completeModel offers the models of the study on the command line, with each for_each expanded if it can be.
func completeModel(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	vars, _ := cmd.Flags().GetStringArray("var")
	file, _, err := (&studyFlags{vars: vars}).load(args[0])
	if err != nil {
		return hcl.Labels(args[0], "model"), cobra.ShellCompDirectiveNoFileComp
	}
	var names []string
	for _, m := range file.Study.Models {
		names = append(names, cobra.CompletionWithDesc(m.Name, m.Estimator.Name))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeLabel offers "label=" for each block of one type in the study, which is the last argument.
func completeLabel(block string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
		if len(args) > 0 {
			names = mapped(hcl.Labels(args[len(args)-1], block), func(label string) string { return label + "=" })
		}
		return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
}

func completeBuiltIn(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	library, err := session.NewLibrary(builtin.Components()...)
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	names := mapped(library.Components(), func(d risk.Description) string {
		return cobra.CompletionWithDesc(d.Name, d.Help)
	})
	return names, cobra.ShellCompDirectiveNoFileComp
}

func mapped[T any](values []T, word func(T) string) []string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = word(value)
	}
	return words
}
