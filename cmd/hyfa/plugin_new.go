package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/builtin"
	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	"hyfa.dev/hyfa/plugins/scaffold"
)

func pluginNewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "new NAME",
		Short:   "Write a project for an estimator, a selector or a predictor, with a test and a study",
		Example: "  hyfa plugin new mine\n  hyfa plugin new picker --kind selector --lang python",
		Args:    takes(1, 1, "give the plugin one name, as in: hyfa plugin new mine"),
	}
	kind := cmd.Flags().String("kind", string(risk.KindEstimator), "estimator, selector or predictor")
	language := cmd.Flags().String("lang", scaffold.Go, "go or python")
	out := cmd.Flags().String("out", "", "the `folder` to write, new or empty (default NAME)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		project := scaffold.Project{Name: args[0], Kind: risk.Kind(*kind), Language: *language, Hyfa: "hyfa"}
		library, err := session.NewLibrary(builtin.Components()...)
		if err != nil {
			return err
		}
		if session.Namesake(library.Components(), project.Kind, project.Name) >= 0 {
			return fmt.Errorf("%q is built in; choose another name", project.Name)
		}
		if _, err := exec.LookPath(project.Hyfa); err != nil {
			if project.Hyfa, err = os.Executable(); err != nil {
				return err
			}
		}
		dir := cmp.Or(*out, project.Name)
		if err := project.Write(dir); err != nil {
			return err
		}
		cmd.PrintErrf("The mathematics is in %s. In that folder, try:\n  %s\n",
			filepath.Join(dir, project.Source()), strings.Join(project.Steps(), "\n  "))
		return nil
	}
	return cmd
}
