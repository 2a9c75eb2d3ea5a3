# Every block that has a default, with as little set as will make the defaults matter.

returns {
  path = "prices.csv"
  kind = "prices"
}

exposures "styles" {
  path = "styles.csv"
}

industries "sector" {
  path = "sectors.csv"
}

field "float_shares" {
  path = "float_shares.csv"
}

statements "reports" {
  path = "statements.csv"
}

characteristics "ratios" {
  library = ["EP", "BM"]
  inputs {
    close = prices
  }
}

model "fundamental" {
  estimator "ols" {}
}

model "drawn" {
  estimator "pca" { factors = 2 }
}

backtest {
  from = "2024-12-20"
}

optimize "bet" {
  model           = "fundamental"
  from            = "2024-06-03"
  rebalance_every = 100
  expected_returns {
    path    = "styles.csv"
    column  = "value"
    percent = true
    periods = 63
  }
  limit "sector" {
    max = 0.4
  }
}

optimize "forecast" {
  model = "fundamental"
  expected_returns {
    path = "expected.csv"
  }
}

track "fund" {
  names = 5
  from  = "2024-06-03"
  index {
    path = "index.csv"
  }
}

track "clusters" {
  method = "cluster"
  names  = 10
  index {
    path = "index.csv"
  }
}

factor_test "all" {
  exposures = ["value", "EP"]
}

predict "trees" {
  predictor "gbdt" { trees = 5 }
  from = "2024-06-03"
}

crowding "value" {
  factor = "value"
  predictor "gbdt" { row_share = 0.5 }
}
