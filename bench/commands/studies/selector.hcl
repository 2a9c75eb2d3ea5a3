model "selected" {
  estimator "hfa" { factors = 15 }
  selector "greedy" {}
}

backtest {
  from        = "2024-12-02"
  warmup      = 21
  refit_every = 21
}
