# From prices to a portfolio: characteristics, selected factors, a risk model, forecasts of returns, and an optimiser.
# The data are simulated, and 60 stocks over two years are too few to tell the predictors apart.

returns {
  path = "data/market/prices.csv"
  kind = "prices"
}

industries "sector" { path = "data/market/sectors.csv" }

statements "reports" { path = "data/market/statements.csv" }

# 1. Characteristics, at the end of each month.
characteristics "styles" {
  library     = ["BM", "ROE", "SG", "size", "mom6", "lagretn"]
  standardize = "rank"

  inputs {
    close        = prices
    float_shares = total_shares
  }
}

# 2. A risk model, whose selector chooses among them.
model "selected" {
  estimator "hfa" { factors = 13 }
  selector "greedy" { decay = 0.97 }
}

backtest {
  from        = "2024-01-02"
  warmup      = 60
  refit_every = 21
}

# 3. Next month's returns, learnt from the last twelve months.
predict "linear" {
  predictor "ridge" {}
  cost = 0.001
  top  = 3
}

# Several predictors in one block are averaged.
predict "blend" {
  predictor "ridge" {}
  predictor "gbdt" {}
  cost = 0.001
}

# 4. The portfolio that weighs those forecasts against that risk, and against the cost of trading.
optimize "fund" {
  forecasts       = "blend"
  from            = "2024-01-02"
  rebalance_every = 21
  max_weight      = 0.08
  cost            = 0.001

  limit "sector" { max = 0.3 }
}
