# How crowded are three factors, and does it pay to act on that? Nobody crowds into anything in this simulated market,
# so any alarm is chance. It has 28 months, too few for the two reversals, and the job says so.

returns {
  path = "data/market/prices.csv"
  kind = "prices"
}

exposures "styles" { path = "data/market/styles.csv" }

statements "reports" { path = "data/market/statements.csv" }

# The valuation spreads find these by their names.
characteristics "valuations" {
  library = ["EP", "BM", "SP"]

  inputs {
    close        = prices
    float_shares = total_shares
  }
}

crowding "value" {
  factor    = ["EP", "BM", "SP"] # a blend
  quantiles = 5                  # deciles of 60 assets would be thin

  # Only a block with predictors forecasts the weekly direction.
  predictor "gbdt" {}
  predictor "lstm" {}
}

crowding "momentum" {
  factor    = "momentum"
  quantiles = 5
}

crowding "small" {
  factor    = "-size" # low values are the long leg
  quantiles = 5
}
