variable "data" {}

returns {
  path   = "${var.data}/complete_log_returns.csv"
  kind   = "log"
  screen = false
}

exposures "static" {
  path        = "${var.data}/static_exposures.csv"
  standardize = false
}

model "fa" {
  for_each = [5, 15]
  estimator "fa" { factors = each.value }
}

model "ffa" {
  for_each = [5, 15]
  estimator "ffa" { factors = each.value }
}

model "hfa" {
  for_each = [10, 15]
  estimator "hfa" { factors = each.value }
}

model "em" {
  estimator "hfa" {
    factors = 15
    solver  = "em"
  }
}

model "ols" {
  estimator "ols" {}
}
