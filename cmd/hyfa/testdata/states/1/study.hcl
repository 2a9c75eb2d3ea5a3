returns {
  path = "prices.csv"
  kind = "prices"
}

exposures "styles" { path = "styles.csv" }
industries "sector" { path = "sectors.csv" }

model "adaptive" {
  estimator "adaptive" {}
}

model "greedy" {
  window = 20
  estimator "hfa" { factors = 3 }
  selector "greedy" {}
}

model "stepwise" {
  estimator "hfa" { factors = 3 }
  selector "stepwise" {}
}

model "exhaustive" {
  estimator "ols" {}
  selector "exhaustive" {}
}

model "sample" {
  estimator "sample" {}
}

backtest { warmup = 4 }
