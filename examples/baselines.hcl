# The models that everyone knows, side by side. The data are simulated: 60 stocks over 600 days.
# `hyfa fit examples/baselines.hcl --model capm` also writes factor returns, residuals and alphas.

returns {
  path = "data/market/prices.csv"
  kind = "prices"
}

exposures "styles" {
  path   = "data/market/styles.csv"
  market = true
}

industries "sector" { path = "data/market/sectors.csv" }

series "index" {
  path = "data/market/index.csv"
  kind = "prices"
}

model "sample" {
  estimator "sample" {}
}

model "ledoit_wolf" {
  estimator "ledoit_wolf" {}
}

model "pca" {
  estimator "pca" { factors = 5 }
}

# Each stock regressed on the index. "timeseries" takes several series.
model "capm" {
  estimator "capm" { market = "index" }
}

# The market, the industries and the styles.
model "barra" {
  estimator "crosssection" {}
}

# The same, on named candidates alone.
model "barra_fixed" {
  estimator "crosssection" {}
  selector "fixed" { candidates = ["market", "sector", "size"] }
}

# And on those that prove their worth.
model "barra_stepwise" {
  estimator "crosssection" {}
  selector "stepwise" {}
}

backtest {
  from        = "2024-01-02"
  refit_every = 5
}
