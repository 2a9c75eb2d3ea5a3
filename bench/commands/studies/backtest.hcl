model "ffa" {
  estimator "ffa" { factors = 15 }
}

model "hfa" {
  estimator "hfa" { factors = 15 }
}

model "adaptive" {
  estimator "adaptive" {}
}

backtest {
  from        = "2024-10-01"
  refit_every = 21
}
