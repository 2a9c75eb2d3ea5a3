# Profitability, after Li, Shao and Li (2019).

characteristic "ROE" {
  group   = "profitability"
  about   = "Return on equity"
  formula = ttm(net_profit) / equity
}

characteristic "ROA" {
  group   = "profitability"
  about   = "Return on assets"
  formula = ttm(net_profit) / total_assets
}

characteristic "CT" {
  group   = "profitability"
  about   = "Revenue to assets a year before"
  formula = ttm(revenue) / lag(total_assets, year)
}

characteristic "PA" {
  group   = "profitability"
  about   = "Profit before tax to assets a year before"
  formula = ttm(pretax_profit) / lag(total_assets, year)
}

characteristic "cashpr" {
  group   = "profitability"
  about   = "Cash productivity"
  formula = (market_value + coalesce(long_term_debt, 0) - total_assets) / cash_equivalents
}

characteristic "cash" {
  group   = "profitability"
  about   = "Cash to assets"
  formula = cash_equivalents / total_assets
}

characteristic "operprof" {
  group   = "profitability"
  about   = "Operating profit to share capital"
  formula = ttm(revenue + coalesce(other_income, 0) - cost_of_sales - overheads) / share_capital
}

characteristic "pchgm_pchsale" {
  group   = "profitability"
  about   = "Gross margin against its mean of the 2 years before, less the growth of revenue"
  formula = 2 * gross_margin / (lag(gross_margin, year) + lag(gross_margin, quarters(8))) - 1 - SG
}

characteristic "ATO" {
  group   = "profitability"
  about   = "Revenue to net operating assets"
  formula = ttm(revenue) / net_operating_assets
}

characteristic "chfeps" {
  group   = "profitability"
  about   = "EPS less analysts' mean forecast"
  formula = ttm(eps) - forecast_eps
}

characteristic "nincr" {
  group   = "profitability"
  about   = "Quarters in a row, up to 8, with more net profit than a year before"
  formula = streak(change(quarterly(net_profit), year) > 0, quarters(8))
}

characteristic "roic" {
  group   = "profitability"
  about   = "Revenue to invested capital"
  formula = ttm(revenue) / (total_liabilities + net_assets - cash_equivalents)
}

characteristic "rusp" {
  group   = "profitability"
  about   = "Change in the quarter's revenue from a year before, to market value"
  formula = change(quarterly(revenue), year) / market_value
}

characteristic "sfe" {
  group   = "profitability"
  about   = "Analysts' mean forecast of net profit, to the share price"
  formula = forecast_profit / close
}
