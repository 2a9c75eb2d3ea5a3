# Build styles from prices and statements, and let a selector choose among them.
# In this simulated market, book-to-market drives the returns, and return on equity does not.

returns {
  path = "data/market/prices.csv"
  kind = "prices"
}

industries "sector" { path = "data/market/sectors.csv" }

# A row for each company, quarter and version. Each counts from the day in its "announced" column.
statements "reports" { path = "data/market/statements.csv" }

characteristics "styles" {
  library     = ["BM", "ROE", "SG"] # see: hyfa factors list examples/styles.hcl
  standardize = "rank"

  # What the library's formulas expect, where the data call it otherwise or lack it.
  inputs {
    close        = prices
    float_shares = total_shares
  }

  # Characteristics of your own.
  formulas {
    log_size   = log(market_value)
    volatility = neutralize(std(returns, 60), industry, log_size)
  }
}

# Thirteen factors in all: each exposure that the selector drops makes room for a statistical one.
model "everything" {
  estimator "hfa" { factors = 13 }
}

model "selected" {
  estimator "hfa" { factors = 13 }
  selector "greedy" { decay = 0.97 }
}

model "statistical" {
  estimator "ffa" { factors = 13 }
}

backtest {
  from        = "2024-07-01"
  warmup      = 60
  refit_every = 10
}
