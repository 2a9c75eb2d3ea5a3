# Trading frictions, after Li, Shao and Li (2019).

characteristic "size" {
  group   = "friction"
  about   = "Market value of the floating shares"
  formula = market_value
}

characteristic "size_ia" {
  group   = "friction"
  about   = "Size less its industry's mean"
  formula = neutralize(size, industry)
}

characteristic "beta" {
  group   = "friction"
  about   = "Slope on the market over 12 months"
  formula = slope(returns, market, past_year)
}

characteristic "betasq" {
  group   = "friction"
  about   = "Beta squared"
  formula = beta * beta
}

characteristic "betad" {
  group   = "friction"
  about   = "Dimson's beta, with the market of the day before and the day after"
  formula = slope_sum(lag(returns, 1), [lag(market, 2), lag(market, 1), market], past_year)
}

characteristic "idvol" {
  group   = "friction"
  about   = "Volatility that the market leaves unexplained, over 12 months"
  formula = residual_std(returns, market, past_year)
}

characteristic "vol" {
  group   = "friction"
  about   = "Volatility in the month"
  formula = std(returns, past_month)
}

characteristic "idskew" {
  group   = "friction"
  about   = "Skewness of what the market leaves unexplained, over 12 months"
  formula = residual_skew(returns, market, past_year)
}

characteristic "skew" {
  group   = "friction"
  about   = "Skewness over 12 months"
  formula = skew(returns, past_year)
}

characteristic "coskew" {
  group   = "friction"
  about   = "Slope on the squared market, beside the market, over 12 months"
  formula = slope(returns, [market * market, market], past_year)
}

characteristic "turn" {
  group   = "friction"
  about   = "Mean turnover over 12 months"
  formula = mean(turnover_if_open, past_year)
}

characteristic "std_turn" {
  group   = "friction"
  about   = "Volatility of turnover in the month"
  formula = std(turnover_if_open, past_month)
}

characteristic "volumed" {
  group   = "friction"
  about   = "Mean traded value over 12 months"
  formula = mean(value_if_open, past_year)
}

characteristic "std_vol" {
  group   = "friction"
  about   = "Volatility of traded value in the month"
  formula = std(value_if_open, past_month)
}

characteristic "illq" {
  group   = "friction"
  about   = "Amihud's illiquidity over 12 months"
  formula = 1e6 * mean(abs(returns) / value_if_open, past_year)
}

characteristic "LM" {
  group   = "friction"
  about   = "Liu's days without trading in the month, with ties broken by turnover"
  formula = (
    (sum(turnover_or_zero == 0, past_month) + 1 / (480000 * sum(turnover_or_zero, past_month)))
    * 21 / count(turnover_or_zero, past_month)
  )
}

characteristic "retnmax" {
  group   = "friction"
  about   = "The month's highest return"
  formula = highest(returns, past_month)
}

characteristic "sharechg" {
  group   = "friction"
  about   = "Growth of the floating shares over 12 months"
  formula = growth(float_shares, months(12))
}

characteristic "age" {
  group   = "friction"
  about   = "Years since listing"
  formula = years_since(listing_date)
}

characteristic "aeavol" {
  group   = "friction"
  about   = "Traded value in the 3 days before the latest report, against weeks 2 to 6 before it"
  formula = latest(announced ? lag(mean(value_if_open, 3) / lag(mean(value_if_open, 25), 5), 1) - 1 : null, months(12))
}

characteristic "pricedelay" {
  group   = "friction"
  about   = "The share of weekly fit that comes from the market's 4 weeks before"
  formula = (
    1 - r2(week_return, market_weeks_0, past_weeks)
    / r2(week_return, [market_weeks_0, market_weeks_1, market_weeks_2, market_weeks_3, market_weeks_4], past_weeks)
  )
}
