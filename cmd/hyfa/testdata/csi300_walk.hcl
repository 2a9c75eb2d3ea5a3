variable "data" {}

returns {
  path   = "${var.data}/complete_log_returns.csv"
  kind   = "log"
  screen = false
}

exposures "styles" {
  path        = "${var.data}/styles.csv"
  standardize = "rank"
  market      = true
}

model "ffa" {
  estimator "ffa" { factors = 15 }
}

model "greedy" {
  estimator "hfa" { factors = 15 }
  selector "greedy" { decay = 0.9 }
}

model "ols" {
  estimator "ols" {}
}

backtest {
  from   = "2024-06-11"
  warmup = 100
}
