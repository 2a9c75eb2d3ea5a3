package simulate

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"time"
)

const (
	yearsBefore     = 3    // of statements before the first price, so that growth rates are there from the start
	lateReports     = 0.03 // as a share of all
	restatements    = 0.06
	statementDigits = 5
)

// balances are stocks, with their usual size against equity.
var balances = []item{
	{"cash_equivalents", 0.3}, {"short_term_investments", 0.05}, {"receivables", 0.25}, {"inventory", 0.3},
	{"fixed_assets", 0.7}, {"short_term_debt", 0.2}, {"long_term_debt", 0.3}, {"dividends_payable", 0.01},
	{"minority_interest", 0.05},
}

// costs are flows, with their usual size against revenue.
var costs = []item{
	{"cost_of_sales", 0.68}, {"selling_expense", 0.06}, {"admin_expense", 0.07}, {"financial_expense", 0.02},
	{"other_income", 0.01}, {"capex", 0.08}, {"depreciation", 0.05},
}

type item struct {
	name  string
	usual float64
}

var statementColumns = []string{
	"total_assets", "current_assets", "cash_equivalents", "short_term_investments", "receivables", "inventory",
	"fixed_assets", "total_liabilities", "current_liabilities", "short_term_debt", "long_term_debt", "dividends_payable",
	"equity", "minority_interest", "total_shares", "employees",
	"total_revenue", "revenue", "other_income", "cost_of_sales", "selling_expense", "admin_expense", "financial_expense",
	"operating_profit", "pretax_profit", "income_tax", "net_profit", "eps",
	"operating_cash_flow", "net_cash_flow", "capex", "depreciation",
}

func columnOf(name string) int { return slices.Index(statementColumns, name) }

var totalShares, bookEquity = columnOf("total_shares"), columnOf("equity")

// company is an asset's books. Its market value follows the size style, and its book-to-market the value style.
type company struct {
	floating float64 // the share of its shares
	listed   time.Time
	filings  []filing // by period, a restatement after the first version
}

type filing struct {
	end, announced time.Time
	values         []float64 // in the order of statementColumns; flows are for the year to date
}

// ratio wanders around its usual size.
type ratio struct {
	level float64 // the logarithm of the one over the other
	begun bool
}

func (r *ratio) next(random *rand.Rand, usual, spread float64) float64 {
	const persistence = 0.9
	if shock := spread * random.NormFloat64(); r.begun {
		r.level = persistence*r.level + math.Sqrt(1-persistence*persistence)*shock
	} else {
		r.level, r.begun = shock, true
	}
	return usual * math.Exp(r.level)
}

// bookkeeper draws one company's quarters.
type bookkeeper struct {
	random *rand.Rand
	ratios map[string]*ratio
}

// ratio draws the next value of the named one.
func (b bookkeeper) ratio(name string, usual, spread float64) float64 {
	r := b.ratios[name]
	if r == nil {
		r = &ratio{}
		b.ratios[name] = r
	}
	return r.next(b.random, usual, spread)
}

func (m *Market) newCompany(random *rand.Rand, asset int, complete, traded *quotes) *company {
	const sizeStyle, valueStyle = 0, 1
	c := &company{floating: 0.5 + 0.5*random.Float64(), listed: traded.dates[traded.first[asset]]}
	if traded.first[asset] == 0 {
		c.listed = c.listed.AddDate(0, 0, -random.IntN(7000))
	}
	books := bookkeeper{random, map[string]*ratio{}}
	shares := 5e7 * math.Exp(1.2*m.Exposures[0].Values.At(asset, sizeStyle))
	var before map[string]float64
	for month := 4; ; month += 3 {
		end := time.Date(m.opening().Year()-yearsBefore, time.Month(month), 0, 0, 0, 0, 0, time.UTC)
		if end.After(traded.dates[traded.last[asset]]) {
			return c
		}
		if random.Float64() < 0.08 {
			shares *= 1 + 0.15*random.Float64()
		}
		t := max(0, sort.Search(len(complete.dates), func(t int) bool { return complete.dates[t].After(end) })-1)
		later := sort.Search(len(m.Exposures), func(i int) bool { return m.Exposures[i].Date.After(end) })
		known := m.Exposures[max(0, later-1)]
		equity := shares * complete.prices.At(t, asset) * books.ratio("equity", 0.6, 0.1) *
			math.Exp(0.6*known.Values.At(asset, valueStyle))
		if end.Month() == time.March {
			before = nil
		}
		before = books.quarter(equity, shares, before)
		c.file(random, end, before)
	}
}

// quarter draws a quarter's statements, given the year's so far.
func (b bookkeeper) quarter(equity, shares float64, before map[string]float64) map[string]float64 {
	v := make(map[string]float64, len(statementColumns))
	v["revenue"] = equity * b.ratio("revenue", 0.3, 0.4) * math.Exp(0.05*b.random.NormFloat64())
	for _, cost := range costs {
		v[cost.name] = v["revenue"] * b.ratio(cost.name, cost.usual, 0.3-0.3*cost.usual)
	}
	v["total_revenue"] = v["revenue"] + v["other_income"]
	v["operating_profit"] = v["total_revenue"] - v["cost_of_sales"] - v["selling_expense"] - v["admin_expense"] -
		v["financial_expense"]
	v["pretax_profit"] = v["operating_profit"] + 0.02*v["revenue"]*b.random.NormFloat64()
	v["income_tax"] = max(0, v["pretax_profit"]) * b.ratio("income_tax", 0.2, 0.2)
	v["net_profit"] = v["pretax_profit"] - v["income_tax"]
	v["eps"] = v["net_profit"] / shares
	v["operating_cash_flow"] = v["net_profit"] + v["depreciation"] + 0.08*v["revenue"]*b.random.NormFloat64()
	v["net_cash_flow"] = v["operating_cash_flow"] - v["capex"] + 0.1*v["revenue"]*b.random.NormFloat64()
	for flow := range v {
		v[flow] += before[flow]
	}

	for _, balance := range balances {
		v[balance.name] = equity * b.ratio(balance.name, balance.usual, 0.35)
	}
	v["equity"], v["total_shares"], v["employees"] = equity, shares, math.Ceil(equity*b.ratio("employees", 1e-6, 0.3))
	v["current_assets"] = v["cash_equivalents"] + v["short_term_investments"] + v["receivables"] + v["inventory"]
	v["current_liabilities"] = v["short_term_debt"] + v["dividends_payable"] + equity*b.ratio("payables", 0.35, 0.35)
	// What is left to balance the books is of the long term.
	v["total_assets"] = max(v["current_assets"]+v["fixed_assets"],
		v["current_liabilities"]+v["long_term_debt"]+equity+v["minority_interest"])
	v["total_liabilities"] = v["total_assets"] - equity - v["minority_interest"]
	return v
}

// file announces a quarter, sometimes late, and sometimes again with other figures.
func (c *company) file(random *rand.Rand, end time.Time, values map[string]float64) {
	days := 20 + random.IntN(40)
	if end.Month() == time.December {
		days += random.IntN(60)
	}
	if random.Float64() < lateReports {
		days += 100
	}
	first := filing{end, end.AddDate(0, 0, days), make([]float64, len(statementColumns))}
	for i, name := range statementColumns {
		first.values[i] = values[name]
		if name == "employees" && end.Month() != time.December || name == "depreciation" && end.Month()%6 != 0 {
			first.values[i] = math.NaN()
		}
	}
	c.filings = append(c.filings, first)
	if random.Float64() < restatements {
		second := filing{end, first.announced.AddDate(0, 0, 60+random.IntN(240)), slices.Clone(first.values)}
		cut := 0.05 * random.Float64()
		for _, name := range []string{
			"total_revenue", "revenue", "operating_profit", "pretax_profit", "net_profit", "equity", "total_assets",
		} {
			second.values[columnOf(name)] -= cut * values["revenue"]
		}
		c.filings = append(c.filings, second)
	}
}

// asOf returns the filing for the last period that has ended by a date, whether it is public or not.
func (c *company) asOf(date time.Time) filing {
	return c.filings[sort.Search(len(c.filings), func(i int) bool { return c.filings[i].end.After(date) })-1]
}

func (m *Market) writeStatements(s sheet, companies []*company) {
	s.labels(slices.Concat([]string{"asset", "period_end", "announced"}, statementColumns)...)
	for i, c := range companies {
		for _, f := range c.filings {
			if !f.announced.After(lastDate) {
				s.row(f.values, statementDigits, m.Assets[i], f.end.Format(time.DateOnly), f.announced.Format(time.DateOnly))
			}
		}
	}
}
