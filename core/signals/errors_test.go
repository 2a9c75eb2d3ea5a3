package signals_test

import (
	"fmt"
	"testing"

	rt "hyfa.dev/hyfa/internal/risktest"
)

func tiny(study string) files {
	return files{
		"prices.csv": "date,A,B\n2021-01-04,10,20\n2021-01-05,11,19\n2021-01-06,12,21\n2021-01-07,11,22",
		"book.csv": "asset,period_end,announced,equity,Total Assets\n" +
			"A,2020-09-30,2020-10-30,5,9\nB,2020-09-30,2020-10-30,4,8",
		"study.hcl": study + "\nstatements \"book\" { path = \"book.csv\" }",
	}
}

func TestAMistakeInAFormulaShowsItsLine(t *testing.T) {
	for formula, want := range map[string]string{
		`lag(returns, -1)`:             "would look forward",
		`mean(returns, months(-1))`:    "would look forward",
		`lead(returns, 1)`:             `no function "lead"`,
		`men(returns, 5)`:              `"mean"`,
		`mean(returns)`:                "write mean(x, window)",
		`mean(returns, 2.5)`:           "2.5 is not a whole number",
		`mean(returns, 0)`:             "0 is not a whole number from 1",
		`mean(returns, prices)`:        "must be a constant",
		`mean(returns, periods(5, 6))`: "cannot hold 6 values",
		`lag(returns, months(1, 2))`:   "no least count",
		`months(3)`:                    "is no value",
		`returnz`:                      `did you mean "returns"`,
		`prices-equity`:                "put spaces around the minus",
		`prices[1]`:                    "use lag",
		`"prices"`:                     "without quotes",
		`[prices]`:                     "a list is no value",
		`abs([prices])`:                "cannot be a list",
		`slope(returns, [], 5)`:        "from 1 to 10 regressors",
		`ewma(returns, 0)`:             "above 0",
		`trim(returns, 0.5)`:           "below 0.5",
		`rank(returns, prices)`:        "must be industry",
		`rank(returns, industry)`:      "lacks an industries block",
		`industry + 1`:                 "is no number",
		`ttm(revenue) / prices`:        "the study lacks revenue",
		`x + 1`:                        "needs itself",
		`column(1)`:                    "one name in quotes",
		`prices +`:                     "Invalid expression",
		`sum(sum(prices, quarters(9999)), quarters(9999))`: "too deeply nested",
	} {
		_, err := try(t, tiny(daily("good = prices\nx = "+formula)).write(t), 1)
		rt.Fails(t, err, want, "study.hcl line 5", "5: x = "+formula)
	}
}

func TestMistakesOfABlock(t *testing.T) {
	for _, test := range []struct {
		body string
		line int
		want string
	}{
		{``, 1, "there is no characteristic"},
		{`library = ["mom21"]`, 2, `"mom12"`},
		{`library = ["EP"]`, 2, "for EP the study lacks net_profit, market_value (or close and float_shares)"},
		{`library = ["mom12"]`, 1, "no characteristic has a value"},
		{`every = "day"`, 2, `cannot be "day"`},
		{"formulas {\na = b\nb = a\n}", 3, "a, which needs b, which needs a"},
		{`formulas { date = prices }`, 2, "choose another name"},
		{"library = [\"vol\"]\nformulas { vol = prices }", 3, "move this formula to the inputs block"},
		{"library = [\"vol\"]\ninputs { markt = prices }", 3, `did you mean "market"`},
	} {
		study := "characteristics \"c\" {\n" + test.body + "\n}\nreturns {\npath = \"prices.csv\"\nkind = \"prices\"\n}"
		_, err := try(t, tiny(study).write(t), 1)
		rt.Fails(t, err, test.want, fmt.Sprint("study.hcl line ", test.line))
	}
}

func TestWhatNamesMean(t *testing.T) {
	study := daily(`
		by_block  = book.equity
		spaced    = column("Total Assets")
		aliased   = total_assets
		equity    = 2 * equity
		redefined = equity
		later     = other + var.step`, `variable "step" { default = 100 }`, `
		characteristics "d" {
			every   = "period"
			library = ["size", "AM", "BM"]
			inputs {
				market_value = 3 * prices
				BM           = 7
			}
			formulas { other = prices }
		}`)
	values := compute(t, tiny(study).write(t), 1)
	for name, want := range map[string]float64{
		"by_block": 5, "spaced": 9, "aliased": 9, "equity": 10, "redefined": 10, "later": 112,
		"size": 36, "AM": 0.25, "BM": 7,
	} {
		rt.Equal(t, name, values.at(name, "2021-01-06", "A"), want)
	}

	twice := tiny(daily("x = equity", `statements "again" { path = "book.csv" }`))
	_, err := try(t, twice.write(t), 1)
	rt.Fails(t, err, "may be again.equity or book.equity", "line 4")
}
