# Which kind of model forecasts risk best? The data are simulated: 60 stocks over 600 days.

returns {
  path = "data/market/prices.csv"
  kind = "prices"
}

exposures "styles" { path = "data/market/styles.csv" }

industries "sector" { path = "data/market/sectors.csv" }

# The one to start with: it chooses its own factors and memory.
model "adaptive" {
  estimator "adaptive" {}
}

# Factors found in the returns alone.
model "statistical" {
  estimator "ffa" { factors = 10 }
}

# The styles and the industries alone.
model "fundamental" {
  estimator "ols" {}
}

# Both: statistical factors take up what the styles and the industries miss.
model "hybrid" {
  estimator "hfa" { statistical = 3 }
}

# On each day from here on, every model is fitted on the days before, and scored on that day.
backtest { from = "2024-01-02" }
