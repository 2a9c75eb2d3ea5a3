package core_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"hyfa.dev/hyfa/core"
	"hyfa.dev/hyfa/core/backtest"
	"hyfa.dev/hyfa/core/data"
	"hyfa.dev/hyfa/core/risk"
	rt "hyfa.dev/hyfa/internal/risktest"
)

// night is a study of a vendor's files, which a test may edit before an update.
type night struct {
	*testing.T
	core.Study
	vendor *rt.Vendor
	dir    string
}

const revisedRows = 96

func newNight(t *testing.T, model core.Model, rows int) *night {
	n := &night{T: t, vendor: rt.NewVendor(), dir: t.TempDir()}
	n.Models, n.Backtest = []core.Model{model}, &backtest.Schedule{Warmup: new(3)}
	n.write(rows)
	return n
}

func (n *night) write(rows int) { n.Data = n.vendor.Write(n.T, n.dir, rows) }

// edit replaces a pattern, which must match, in each line of a file.
func (n *night) edit(name, pattern, with string) {
	path := filepath.Join(n.dir, name+".csv")
	text, err := os.ReadFile(path)
	rt.Check(n.T, err)
	edited := regexp.MustCompile("(?m)"+pattern).ReplaceAllString(string(text), with)
	rt.Equal(n.T, "an edit of "+name, edited != string(text), true)
	rt.Check(n.T, os.WriteFile(path, []byte(edited), 0o600))
}

// list adds a column of prices, which are those of the last column, to all rows.
func (n *night) list(asset string) {
	n.edit("prices", `^(2.*)(,[^,\n]*)$`, "$1$2$2")
	n.edit("prices", `^date.*`, "$0,"+asset)
}

func TestUpdateNoticesWhatChanged(t *testing.T) {
	greedy := nightlyModel("hfa", risk.Options{"factors": 5}, "greedy")
	section := nightlyModel("crosssection", risk.Options{"market_value": "cap"}, "")
	capm := nightlyModel("capm", risk.Options{"market": "index"}, "")
	for name, c := range map[string]struct {
		model  core.Model
		change func(*night)
		want   string
	}{
		"a price": {greedy, func(n *night) { n.edit("prices", `^(2020-02-10,)[^,]*`, "${1}100.001") },
			"the returns changed, first on 2020-02-10"},
		"a lost price": {greedy, func(n *night) { n.edit("prices", `^(2020-04-06,)[^,]*`, "$1") },
			"the returns changed, first on 2020-04-06"},
		"two names swapped": {greedy, func(n *night) { n.edit("prices", `a8,a9`, "a9,a8") },
			"the returns changed, first on 2020-01-02"},
		"a lost asset": {greedy, func(n *night) { n.edit("prices", `,[^,\n]*$`, "") },
			"the returns changed, first on 2020-01-02"},
		"a lost row": {greedy, func(n *night) { n.edit("prices", `^2020-03-01.*\n`, "") },
			"the returns no longer have the row of 2020-03-01"},
		"an earlier row": {greedy, func(n *night) {
			n.edit("prices", `^2020-01-01,100(.*\n)`, "2019-12-31,99$1$0")
			n.edit("prices", `^(2019-12-31,99),100`, "$1,101")
		}, "the returns gained a past row, dated 2020-01-01"},
		"a member with a past": {greedy, func(n *night) {
			n.list("new")
			n.edit("members", `^date.*`, "$0,new")
			n.edit("members", `^2020-0[12].*`, "$0,0")
			n.edit("members", `^2020-0[34].*`, "$0,1")
		}, "the assets in the universe changed, first on 2020-03-01"},
		"an exposure": {greedy, func(n *night) { n.edit("styles", `^(2020-02-10,a9,)[^,]*`, "${1}0.5") },
			`exposures "styles" changed, first on 2020-02-10`},
		"a late exposure": {greedy, func(n *night) { n.edit("styles", `\z`, "2020-04-05,a9,1,1\n") },
			`exposures "styles" changed, first on 2020-04-05`},
		"an industry": {capm, func(n *night) { n.edit("sectors", `^a9,y`, "a9,x") },
			`industries "sector" changed, first on 2020-01-02`},
		"a field": {section, func(n *night) { n.edit("caps", `^(2020-02-10,.*)9$`, "${1}8") },
			`field "cap" changed, first on 2020-02-10`},
		"a series": {capm, func(n *night) { n.edit("index", `^2020-02-10.*`, "${0}1") },
			`series "index" changed, first on 2020-02-10`},
		"the universe": {greedy, func(n *night) { n.edit("members", `^(2020-02-10.*)1$`, "${1}0") },
			"the universe changed, first on 2020-02-10"},
		"a status": {greedy, func(n *night) {
			path := filepath.Join(n.dir, "status.csv")
			rt.Check(n.T, os.WriteFile(path, []byte("date,a8,a9\n2020-02-10,1,0\n2020-02-11,1,1\n"), 0o600))
			n.Data.Status = &data.Flags{Path: path}
		}, "the halts or bad prints changed, first on 2020-02-10"},
		"an option": {greedy, func(n *night) { n.Models[0].Estimator.Options = risk.Options{"factors": 4} },
			"the estimator's option factors changed from 5 to 4"},
		"the memory": {greedy, func(n *night) { n.Models[0].Memory.HalfLife = 50 },
			"half_life changed from the default to 50"},
		"the scaling": {greedy, func(n *night) { n.Data.Blocks[0].Standardize = data.Rank },
			`standardize in exposures "styles" changed from the default to rank`},
		"the exposures": {greedy, func(n *night) { n.Models[0].Exposures = []string{"styles"} },
			`the set of exposures changed from ["sector" "size" "value"] to ["size" "value"]`},

		"a dividend":           {greedy, func(n *night) { n.vendor.Rescaled = 0.0137; n.write(revisedRows + 1) }, ""},
		"a stranger's history": {greedy, func(n *night) { n.list("outsider") }, ""},
		"a default, stated":    {greedy, func(n *night) { n.Models[0].Memory.HalfLife = 200 }, ""},
		"another name":         {greedy, func(n *night) { n.Models[0].Name = "renamed" }, ""},
		"the backtest's dates": {greedy, func(n *night) { n.Backtest.From = rt.Dates(50)[49] }, ""},
		"an unused exposure":   {capm, func(n *night) { n.edit("styles", `^(2020-02-10,a9,)[^,]*`, "${1}0.5") }, ""},
		"today's exposure":     {greedy, func(n *night) { n.edit("styles", `\z`, "2020-04-07,a9,1,1\n") }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			o, n := orchestrator(t, 1), newNight(t, c.model, revisedRows)
			first := update(t, o, n.Study, nil)
			n.write(revisedRows + 1)
			c.change(n)
			second := update(t, o, n.Study, first)
			rt.Equal(t, "the reason to start again", second.Restart, c.want)
			if c.want == "" {
				rt.Equal(t, "the periods walked", second.Walked, 1)
				return
			}
			rt.Equal(t, "the first warning has it", strings.HasPrefix(second.Fitted.Warnings[0], c.want), true)
			fresh, err := o.Fit(t.Context(), n.Study, "", time.Time{})
			rt.Check(t, err)
			rt.NearMatrix(t, "the covariance", second.Fitted.Model.Dense(), fresh.Model.Dense(), 1e-9)
			rt.Equal(t, "a third update's model", update(t, o, n.Study, second).Fitted, nil)
		})
	}
}

func TestUpdateKeepsAStateThatItCannotBetter(t *testing.T) {
	o, n := orchestrator(t, 1), newNight(t, nightlyModel("ffa", risk.Options{"factors": 2}, ""), revisedRows)
	request := core.Update{From: update(t, o, n.Study, nil).State}
	n.write(revisedRows - 1)
	_, err := o.Update(t.Context(), n.Study, request)
	rt.Fails(t, err, "end on 2020-04-05", "has reached 2020-04-06")

	n.vendor.Recent = 20
	n.write(revisedRows + 1)
	n.Data.Returns.Column, n.Models[0].Estimator.Options = "a9", risk.Options{"factors": 0}
	_, err = o.Update(t.Context(), n.Study, request)
	rt.Fails(t, err, "have 18 of the saved state's 96 periods")

	n.vendor.Recent = 0
	n.write(revisedRows)
	n.Models[0] = nightlyModel("pca", risk.Options{"factors": 2}, "")
	_, err = o.Update(t.Context(), n.Study, request)
	rt.Fails(t, err, `that of model "ffa "`, "--out")
}

func TestAModelIsExportedAgainFromItsStateAlone(t *testing.T) {
	for _, model := range nightlyModels() {
		spy, n := newSpy(t), newNight(t, model, revisedRows)
		o := core.Orchestrator{Provider: spy, Workers: 1}
		first := update(t, o, n.Study, nil)
		spy.models = nil
		again, err := o.Update(t.Context(), n.Study, core.Update{From: first.State, Missing: func() bool { return true }})
		rt.Check(t, err)
		rt.Equal(t, "the fits", len(spy.models), 0)
		rt.Equal(t, model.Name, again.Fitted.Model, first.Fitted.Model)
		rt.Equal(t, "the warnings", again.Fitted.Warnings, first.Fitted.Warnings)
		rt.Equal(t, "the past, NaN and all", fmt.Sprint(again.Fitted.Explained), fmt.Sprint(first.Fitted.Explained))
	}
}
