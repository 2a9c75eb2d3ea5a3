# Timing by crowding on the S&P 500, with the factors that prices alone can give:
#
#   hyfa run bench/crowding_sp500.hcl --var data=$HYFA_DATA --out DIR

variable "data" {}

returns {
  path = "${var.data}/sp500/prices.csv"
  kind = "prices"
}

characteristics "styles" {
  formulas {
    momentum   = lag(prices, 21) / lag(prices, 252) - 1
    last_month = prices / lag(prices, 21) - 1
    volatility = std(returns, 252)
  }
}

crowding "momentum" {
  factor = "momentum"
  predictor "gbdt" {}
  predictor "lstm" {}
}

crowding "reversal" {
  factor = "-last_month"
  predictor "gbdt" {}
  predictor "lstm" {}
}

crowding "low_volatility" {
  factor = "-volatility"
  predictor "gbdt" {}
  predictor "lstm" {}
}
