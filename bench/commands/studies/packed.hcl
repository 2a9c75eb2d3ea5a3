field "close" {
  path   = "long.csv.gz"
  column = "close"
}

field "high" {
  path   = "long.csv.gz"
  column = "high"
}

field "low" {
  path   = "long.csv.gz"
  column = "low"
}

model "ffa" {
  estimator "ffa" {}
}
