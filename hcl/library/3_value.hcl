# Value, after Li, Shao and Li (2019).

characteristic "BM" {
  group   = "value"
  about   = "Book to market, for the floating shares"
  formula = equity * float_shares / total_shares / market_value
}

characteristic "BM_ia" {
  group   = "value"
  about   = "Book to market less its industry's mean"
  formula = neutralize(BM, industry)
}

characteristic "AM" {
  group   = "value"
  about   = "Assets to market value"
  formula = total_assets / market_value
}

characteristic "LEV" {
  group   = "value"
  about   = "Liabilities to market value"
  formula = total_liabilities / market_value
}

characteristic "EP" {
  group   = "value"
  about   = "Net profit to market value"
  formula = ttm(net_profit) / market_value
}

characteristic "CFP" {
  group   = "value"
  about   = "Net cash flow to market value"
  formula = ttm(net_cash_flow) / market_value
}

characteristic "CFP_ia" {
  group   = "value"
  about   = "CFP less its industry's mean"
  formula = neutralize(CFP, industry)
}

characteristic "OCFP" {
  group   = "value"
  about   = "Operating cash flow to market value"
  formula = ttm(operating_cash_flow) / market_value
}

characteristic "DP" {
  group   = "value"
  about   = "Dividends payable to market value"
  formula = dividends_payable / market_value
}

characteristic "SP" {
  group   = "value"
  about   = "Revenue to market value"
  formula = ttm(revenue) / market_value
}
