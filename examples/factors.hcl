# Which exposures foretell returns? In this simulated market the styles drive risk but earn nothing on average,
# so whatever they seem to earn is luck, and the report should say so.

returns {
  path = "data/market/prices.csv"
  kind = "prices"
}

# Month-end rows, so the portfolios are rebalanced monthly.
exposures "styles" { path = "data/market/styles.csv" }

industries "sector" { path = "data/market/sectors.csv" }

series "index" {
  path = "data/market/index.csv"
  kind = "prices"
}

# Every setting is optional.
factor_test "styles" {
  cost          = 0.001 # of the value bought or sold
  alpha_against = ["index"]
  double_sort   = ["size"]
}
