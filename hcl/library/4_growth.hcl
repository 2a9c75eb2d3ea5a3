# Growth, after Li, Shao and Li (2019).

characteristic "AG" {
  group   = "growth"
  about   = "Growth of total assets"
  formula = growth(total_assets, year)
}

characteristic "LG" {
  group   = "growth"
  about   = "Growth of liabilities"
  formula = growth(total_liabilities, year)
}

characteristic "BVEG" {
  group   = "growth"
  about   = "Growth of net assets, with minority interests"
  formula = growth(net_assets, year)
}

characteristic "SG" {
  group   = "growth"
  about   = "Growth of revenue"
  formula = growth(ttm(revenue), year)
}

characteristic "PMG" {
  group   = "growth"
  about   = "Growth of operating profit"
  formula = growth(ttm(operating_profit), year)
}

characteristic "INVG" {
  group   = "growth"
  about   = "Growth of inventory"
  formula = growth(inventory, year)
}

characteristic "INVchg" {
  group   = "growth"
  about   = "Change in inventory, to mean assets"
  formula = change(inventory, year) / mean_assets
}

characteristic "SgINVg" {
  group   = "growth"
  about   = "Growth of revenue less that of inventory"
  formula = SG - INVG
}

characteristic "TAXchg" {
  group   = "growth"
  about   = "Growth of income tax"
  formula = growth(ttm(income_tax), year)
}

characteristic "ACC" {
  group   = "growth"
  about   = "Accruals to mean assets"
  formula = ttm(pretax_profit - operating_cash_flow) / mean_assets
}

characteristic "absacc" {
  group   = "growth"
  about   = "Size of accruals"
  formula = abs(ACC)
}

characteristic "stdacc" {
  group   = "growth"
  about   = "Volatility of accruals over 16 quarters"
  formula = std(ACC, quarters(16, 4))
}

characteristic "ACCP" {
  group   = "growth"
  about   = "Accruals to net profit"
  formula = ttm((pretax_profit - operating_cash_flow) / net_profit)
}

characteristic "cinvest" {
  group   = "growth"
  about   = "Fixed assets to the quarter's revenue, against its mean in the 3 quarters before"
  formula = capital_intensity / lag(mean(capital_intensity, quarters(3, 3)), quarters(1)) - 1
}

characteristic "depr" {
  group   = "growth"
  about   = "Depreciation to fixed assets"
  formula = yearly_depreciation / fixed_assets
}

characteristic "pchdepr" {
  group   = "growth"
  about   = "Growth of depreciation"
  formula = growth(yearly_depreciation, year)
}

characteristic "egr" {
  group   = "growth"
  about   = "Growth of shareholders' equity"
  formula = growth(equity, year)
}

characteristic "fgr5yr" {
  group   = "growth"
  about   = "Analysts' forecast of five years' growth in EPS"
  formula = forecast_growth
}

characteristic "grCAPX" {
  group   = "growth"
  about   = "Growth of capital expenditure over 2 years"
  formula = growth(ttm(capex), quarters(8))
}

characteristic "pchcapx_ia" {
  group   = "growth"
  about   = "Growth of capital expenditure less its industry's mean"
  formula = neutralize(growth(ttm(capex), year), industry)
}

characteristic "grltnoa" {
  group   = "growth"
  about   = "Growth of net operating assets, without working capital"
  formula = growth(long_term_operating_assets, year)
}

characteristic "invest" {
  group   = "growth"
  about   = "Change in capital expenditure and inventory, to assets a year before"
  formula = change(ttm(capex) + inventory, year) / lag(total_assets, year)
}

characteristic "pchsale_pchinvt" {
  group   = "growth"
  about   = "Growth of the quarter's revenue less that of inventory"
  formula = growth(quarterly(revenue), year) - INVG
}

characteristic "pchsale_pchrect" {
  group   = "growth"
  about   = "Growth of revenue less that of receivables"
  formula = SG - growth(receivables, year)
}

characteristic "pchsale_pchxsga" {
  group   = "growth"
  about   = "Growth of revenue less that of overheads"
  formula = SG - growth(ttm(overheads), year)
}

characteristic "realestate" {
  group   = "growth"
  about   = "Fixed assets, standing in for real estate"
  formula = fixed_assets
}

characteristic "sgr" {
  group   = "growth"
  about   = "Growth of total operating revenue"
  formula = growth(ttm(total_revenue), year)
}

characteristic "NOA" {
  group   = "growth"
  about   = "Net operating assets to assets a year before"
  formula = net_operating_assets / lag(total_assets, year)
}

characteristic "hire" {
  group   = "growth"
  about   = "Employees"
  formula = latest(employees, year)
}

characteristic "chempia" {
  group   = "growth"
  about   = "Employees less their industry's mean"
  formula = neutralize(hire, industry)
}

characteristic "RD" {
  group   = "growth"
  about   = "Administrative expense, standing in for research"
  formula = ttm(admin_expense)
}

characteristic "rd_mve" {
  group   = "growth"
  about   = "Administrative expense to market value"
  formula = RD / market_value
}

characteristic "RDsale" {
  group   = "growth"
  about   = "Administrative expense to revenue"
  formula = RD / ttm(revenue)
}

characteristic "chnanalyst" {
  group   = "growth"
  about   = "Change in the number of analysts over 3 months"
  formula = change(nanalyst, months(3))
}

characteristic "nanalyst" {
  group   = "growth"
  about   = "Analysts with a forecast"
  formula = coalesce(analysts, 0)
}
