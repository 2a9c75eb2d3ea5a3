# Financial liquidity, after Li, Shao and Li (2019).

characteristic "CR" {
  group   = "liquidity"
  about   = "Current ratio"
  formula = current_assets / current_liabilities
}

characteristic "QR" {
  group   = "liquidity"
  about   = "Quick ratio"
  formula = (current_assets - inventory) / current_liabilities
}

characteristic "CFdebt" {
  group   = "liquidity"
  about   = "Net profit to mean liabilities"
  formula = 2 * ttm(net_profit) / (total_liabilities + lag(total_liabilities, year))
}

characteristic "salecash" {
  group   = "liquidity"
  about   = "Revenue to cash"
  formula = ttm(revenue) / cash_equivalents
}

characteristic "saleinv" {
  group   = "liquidity"
  about   = "Revenue to inventory"
  formula = ttm(revenue) / inventory
}

characteristic "CRG" {
  group   = "liquidity"
  about   = "Growth of the current ratio"
  formula = growth(CR, year)
}

characteristic "QRG" {
  group   = "liquidity"
  about   = "Growth of the quick ratio"
  formula = growth(QR, year)
}

characteristic "pchsaleinv" {
  group   = "liquidity"
  about   = "Growth of revenue to inventory"
  formula = growth(saleinv, year)
}

characteristic "salerec" {
  group   = "liquidity"
  about   = "Revenue to receivables"
  formula = ttm(revenue) / receivables
}

characteristic "tang" {
  group   = "liquidity"
  about   = "Tangibility: what the assets would fetch, as a share of them"
  formula = (cash_equivalents + 0.715 * receivables + 0.547 * inventory + 0.535 * fixed_assets) / total_assets
}
