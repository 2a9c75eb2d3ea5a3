# Momentum, after Li, Shao and Li (2019).

characteristic "mom12" {
  group   = "momentum"
  about   = "Return from the end of month t-12 to the end of t-1"
  formula = lag(growth(wealth, months(11)), months(1))
}

characteristic "mom6" {
  group   = "momentum"
  about   = "Return from the end of month t-6 to the end of t-1"
  formula = lag(growth(wealth, months(5)), months(1))
}

characteristic "mom36" {
  group   = "momentum"
  about   = "Return from the end of month t-36 to the end of t-13"
  formula = lag(growth(wealth, months(23)), months(13))
}

characteristic "momchg" {
  group   = "momentum"
  about   = "Return over months t-6 to t-1, less that over t-11 to t-7"
  formula = lag(growth(wealth, months(6)), months(1)) - lag(growth(wealth, months(5)), months(7))
}

characteristic "imom" {
  group   = "momentum"
  about   = "Sum of the returns that the market leaves unexplained, with the intercept, over 12 months"
  formula = intercept(returns, market, past_year) * count(returns, past_year)
}

characteristic "lagretn" {
  group   = "momentum"
  about   = "The month's return"
  formula = growth(wealth, months(1))
}
