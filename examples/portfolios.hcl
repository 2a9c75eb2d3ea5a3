# A risk model at work: three portfolios from 60 simulated stocks.

returns {
  path = "data/market/prices.csv"
  kind = "prices"
}

exposures "styles" { path = "data/market/styles.csv" }

industries "sector" { path = "data/market/sectors.csv" }

model "adaptive" {
  estimator "adaptive" {}
}

# The least variance, long only, rebalanced each month.
optimize "quiet" {
  from            = "2024-01-02"
  rebalance_every = 21
  max_weight      = 0.08
  max_turnover    = 0.1
  cost            = 0.001

  limit "sector" { max = 0.3 }
}

# With no `from`: the portfolio to buy at the last close. This one bets on value, and on nothing else.
optimize "value" {
  expected_returns {
    path    = "data/market/styles.csv"
    column  = "value"
    percent = true # an exposure of 1 is to earn 1%
    periods = 63   # in a quarter
  }
  invested   = 0
  min_weight = -0.05
  max_weight = 0.05
  max_gross  = 2

  limit "sector" {
    min = 0
    max = 0
  }
  limit "size" {
    min = -0.05
    max = 0.05
  }
}

# Twelve names that follow the index.
track "fund" {
  index { path = "data/market/index.csv" }
  names           = 12
  from            = "2024-01-02"
  rebalance_every = 63
  cost            = 0.001
}
