model "hfa" {
  estimator "hfa" { factors = 15 }
}

optimize "quiet" {
  from            = "2024-07-01"
  rebalance_every = 21
  max_weight      = 0.08
  max_turnover    = 0.2
  cost            = 0.001

  limit "sector" { max = 0.3 }
}
