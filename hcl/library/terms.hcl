# What several formulas share. A study's inputs block may replace any of these.

term "year" {
  about   = "A fiscal year"
  formula = quarters(4)
}

term "past_year" {
  about   = "Months t-11 to t, with at least 120 days"
  formula = months(12, 120)
}

term "past_month" {
  about   = "Month t, with at least 10 days"
  formula = months(1, 10)
}

term "past_weeks" {
  about   = "Months t-35 to t, with at least 72 weeks"
  formula = months(36, 72)
}

term "market" {
  about   = "The equally weighted return of the universe"
  formula = cross_mean(returns)
}

term "wealth" {
  about   = "What 1 has grown to"
  formula = cumulative(returns)
}

term "week_return" {
  about   = "The last whole week's return, once a week, from when the market has 4 weeks before it"
  formula = is_missing(market_weeks_4) ? null : weekly(compound(returns, weeks(1, 1)))
}

term "market_week" {
  about   = "The market's return in the week"
  formula = compound(market, weeks(1, 1))
}

term "market_weeks_0" {
  about   = "The market's return in the last whole week"
  formula = lag(market_week, weeks(1))
}

term "market_weeks_1" {
  about   = "The same, a week earlier"
  formula = lag(market_week, weeks(2))
}

term "market_weeks_2" {
  about   = "The same, 2 weeks earlier"
  formula = lag(market_week, weeks(3))
}

term "market_weeks_3" {
  about   = "The same, 3 weeks earlier"
  formula = lag(market_week, weeks(4))
}

term "market_weeks_4" {
  about   = "The same, 4 weeks earlier"
  formula = lag(market_week, weeks(5))
}

term "turnover_if_open" {
  about   = "Turnover, on days of trading"
  formula = halted ? null : turnover
}

term "turnover_or_zero" {
  about   = "Turnover, which is 0 in a halt"
  formula = halted ? 0 : turnover
}

term "value_if_open" {
  about   = "Traded value, on days of trading"
  formula = halted ? null : traded_value
}

term "mean_assets" {
  about   = "The mean of total assets now and a year before"
  formula = (total_assets + lag(total_assets, year)) / 2
}

term "net_assets" {
  about   = "Equity with minority interests"
  formula = equity + coalesce(minority_interest, 0)
}

term "net_operating_assets" {
  about   = "Operating assets less operating liabilities; a blank debt or investment is 0"
  formula = (
    net_assets + coalesce(short_term_debt, 0) + coalesce(long_term_debt, 0)
    - cash_equivalents - coalesce(short_term_investments, 0)
  )
}

term "long_term_operating_assets" {
  about   = "Net operating assets less operating working capital"
  formula = net_assets + coalesce(long_term_debt, 0) - (current_assets - current_liabilities)
}

term "overheads" {
  about   = "Selling, administrative and financial expense"
  formula = selling_expense + admin_expense + financial_expense
}

term "gross_margin" {
  about   = "Over the trailing year"
  formula = ttm(1 - cost_of_sales / revenue)
}

term "capital_intensity" {
  about   = "Fixed assets to the quarter's revenue"
  formula = fixed_assets / quarterly(revenue)
}

term "yearly_depreciation" {
  about   = "Over the latest trailing year for which it is reported; many report it half-yearly"
  formula = latest(ttm(depreciation), year)
}
