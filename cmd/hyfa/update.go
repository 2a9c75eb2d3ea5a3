package main

import (
	"context"

	"github.com/spf13/cobra"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/report"
	"hyfa.dev/hyfa/plugins/host"
)

func updateCommand() *cobra.Command {
	return takeExport(&cobra.Command{
		Use:   "update STUDY.hcl",
		Short: "Carry a model on through the new rows of its data, and export it",
		Long: "Carry a model on through the new rows of its data, and export it as fit does.\n\n" +
			"The first run saves a state beside the model, and each later one goes on from it.\n" +
			"The state keeps the rows so far, so the files may hold all rows or only the recent ones.\n" +
			"If past data, the settings or a plugin have changed, it says so and fits the model afresh.",
		Example: "  hyfa update study.hcl --model hybrid\n  hyfa update study.hcl --model hybrid --out /srv/risk/latest",
	}, "daily", update)
}

func update(cmd *cobra.Command, study core.Study, o core.Orchestrator, e export) error {
	ctx := cmd.Context()
	if err := takeFingerprints(ctx, o.Provider.(*host.Host), e.model); err != nil {
		return err
	}
	folder, err := report.OpenFolder(ctx, e.dir, func() { cmd.PrintErrln("Waiting for another update of", e.dir) })
	if err != nil {
		return err
	}
	defer folder.Close()
	request := core.Update{Model: e.model.Name, Date: e.date}
	if request.From, err = folder.State(); err != nil {
		return err
	}
	request.Missing = func() bool { return !folder.Holds(request.From, e.format) }
	updated, err := o.Update(ctx, study, request)
	bars.close()
	if err != nil {
		return err
	}
	for _, note := range updated.Notes {
		cmd.PrintErrln(note)
	}
	date := data.FormatDate(updated.State.Date())
	if updated.Waiting > 0 {
		cmd.PrintErrf("No refit is due on the latest date: refit_every is %d, and the last was on %s\n",
			updated.State.Checkpoint.Calendar.RefitEvery, date)
	}
	if updated.Fitted == nil {
		cmd.PrintErrf("The model of %s in %s is up to date\n", date, e.dir)
		return folder.Save(updated, e.format)
	}
	warn(cmd, "", updated.Fitted.Warnings)
	updated.Fitted.Study = e.study
	if err := checkOutput(e.dir, report.ModelNames, study); err != nil { // no sooner, since it touches the folder
		return err
	}
	if err := during("Writing "+e.dir, func() error { return folder.Save(updated, e.format) }); err != nil {
		return err
	}
	defer cmd.PrintErrf("The model of %s is in %s, %s\n", date, e.dir, descent(request, updated))
	return report.FitTable(cmd.OutOrStdout(), updated.Fitted)
}

func descent(request core.Update, updated *core.Updated) string {
	switch {
	case request.From == nil || updated.Restart != "":
		return "with a new state"
	case updated.Walked == 0:
		return "written again from its state"
	}
	return "carried on from " + data.FormatDate(request.From.Date())
}

func takeFingerprints(ctx context.Context, h *host.Host, m core.Model) error {
	if err := h.TakeFingerprint(ctx, m.Estimator.Name); err != nil || m.Selector == nil {
		return err
	}
	return h.TakeFingerprint(ctx, m.Selector.Name)
}
