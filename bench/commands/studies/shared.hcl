returns {
  path = "prices.csv"
  kind = "prices"
}

status { path = "status.csv" }
exposures "styles" { path = "styles.csv" }
industries "sector" { path = "sectors.csv" }

