package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/hcl"
	"hyfa.dev/hyfa/internal/grid"
	"hyfa.dev/hyfa/plugins/host"
)

func pluginListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list [STUDY.hcl]",
		Short:   "Show every estimator, selector and predictor: built in, in your plugin folder, and of a study",
		Example: "  hyfa plugin list\n  hyfa plugin list study.hcl",
		Args:    cobra.MaximumNArgs(1),
	}
	return surveyPlugins(cmd, 0, func(out io.Writer, _ []string, h *host.Host) error {
		g := grid.Grid{Header: []string{"Name", "Kind", "From", "Does"}}
		for i, d := range h.Components() {
			g.Rows = append(g.Rows, []string{d.Name, string(d.Kind), origin(h.ServedBy(i)), d.Help})
		}
		fmt.Fprintln(out, g.Words())
		if folder, err := host.UserFolder(); err == nil {
			fmt.Fprintln(out, "Your plugin folder is", folder)
		}
		return nil
	})
}

func pluginDescribeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "describe NAME [STUDY.hcl]",
		Short:   "Show where an estimator, a selector or a predictor comes from, and its options",
		Example: "  hyfa plugin describe hfa\n  hyfa plugin describe mine study.hcl",
		Args:    takes(1, 2, "name one estimator, selector or predictor, as in: hyfa plugin describe hfa"),
	}
	return surveyPlugins(cmd, 1, func(out io.Writer, args []string, h *host.Host) error {
		_, err := session.Find(h.Components(), args[0])
		if err != nil && len(args) == 1 {
			return fmt.Errorf("%w\nFor a plugin that a study names, add that study: hyfa plugin describe NAME STUDY.hcl", err)
		} else if err != nil {
			return err
		}
		for i, d := range h.Components() {
			if d.Name == args[0] {
				fmt.Fprintf(out, "%s\n%s\n", facts(d, h.ServedBy(i)).Words(), optionsOf(d).Words())
			}
		}
		return nil
	})
}

// surveyPlugins gives a command its action: to show the plugins at hand, with those of the study that is its argument
// at the given place. What did start is shown even if some plugin failed.
func surveyPlugins(cmd *cobra.Command, place int, show func(io.Writer, []string, *host.Host) error) *cobra.Command {
	var flags studyFlags
	flags.addVar(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		h, err := startPlugins(cmd.Context(), nil)
		if err != nil {
			return err
		}
		defer h.Close()
		if len(args) > place {
			var file *hcl.File
			var outside []host.Plugin
			if file, outside, err = flags.load(args[place]); err != nil {
				return err
			}
			err = file.Explain(h.Add(cmd.Context(), prepared(outside)...))
		}
		return errors.Join(err, addUserFolder(cmd.Context(), h), show(cmd.OutOrStdout(), args, h))
	}
	return cmd
}

func origin(p host.Plugin) string {
	if p.Origin == host.BuiltIn {
		return "built in"
	}
	return fmt.Sprintf("%s, in %s", p.Name, p.Origin)
}

func facts(d risk.Description, p host.Plugin) grid.Grid {
	rows := [][]string{{"Does", d.Help}, {"From", origin(p)}}
	if p.Origin != host.BuiltIn {
		rows = append(rows, []string{"Command", literal(p.Command)})
		if files, digest, err := p.Digest(); err == nil {
			pinned := map[bool]string{true: "Pinned", false: "Not pinned"}[p.SHA256 != ""]
			rows = append(rows, []string{"SHA-256", digest}, []string{pinned, strings.Join(files, ", ")})
		}
	}
	if d.Kind == risk.KindEstimator {
		rows = append(rows,
			[]string{"Exposures", map[bool]string{true: "used; a selector can choose them", false: "not used"}[d.Exposures]},
			[]string{"Missing returns", map[bool]string{true: "taken as missing", false: "drawn by hyfa"}[d.Gaps]})
	}
	return grid.Grid{Header: []string{string(d.Kind), d.Name}, Rows: rows}
}

func optionsOf(d risk.Description) grid.Grid {
	if len(d.Options) == 0 {
		return grid.Grid{Title: "It has no options."}
	}
	g := grid.Grid{Header: []string{"Option", "Takes", "Default", "Meaning"}}
	for _, o := range d.Options {
		takes := cmp.Or(strings.Join(o.Choices, " | "), string(o.Type))
		if o.Min != nil {
			takes += fmt.Sprint(" ≥ ", *o.Min)
		}
		if o.Max != nil {
			takes += fmt.Sprint(" ≤ ", *o.Max)
		}
		g.Rows = append(g.Rows, []string{o.Name, takes, literal(o.Default), o.Help})
	}
	return g
}

// literal spells a value as a study would.
func literal(value any) string {
	if text, err := json.Marshal(value); err == nil && value != nil {
		return string(text)
	}
	return ""
}
