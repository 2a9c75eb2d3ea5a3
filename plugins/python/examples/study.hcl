# The five plugins in this folder, on the examples' simulated market. python3 must have hyfa and scikit-learn.

plugin "estimator" { command = ["python3", "estimator.py"] }
plugin "wrapper" { command = ["python3", "wrapper.py"] }
plugin "selector" { command = ["python3", "selector.py"] }
plugin "predictor" { command = ["python3", "predictor.py"] }
plugin "regressor" { command = ["python3", "regressor.py"] }

returns {
  path = "../../../examples/data/market/prices.csv"
  kind = "prices"
}

exposures "styles" { path = "../../../examples/data/market/styles.csv" }

model "principal" {
  estimator "principal" {}
}

model "sklearn_lw" {
  window = 250
  estimator "sklearn_lw" {}
}

model "strongest" {
  estimator "hfa" { factors = 8 }
  selector "strongest" {}
}

backtest {
  from        = "2024-01-02"
  refit_every = 5
}

predict "slopes" {
  predictor "slopes" {}
}

predict "sklearn_trees" {
  predictor "sklearn_trees" {}
}
