exposures "price" { path = "prices.csv" }

model "ols" {
  estimator "ols" {}
}
