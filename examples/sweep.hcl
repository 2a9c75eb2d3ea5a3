# How many factors, and how long a memory? Change the grid without editing the file:
#
#   hyfa run sweep.hcl --var 'factors=[4,6,8]' --var refit_every=1

returns {
  path = "data/market/prices.csv"
  kind = "prices"
}

variable "factors" { default = [2, 5, 10] }
variable "half_lives" { default = [60, 250] }
variable "refit_every" { default = 5 }

# One model for each pair: ffa[2,60], ffa[2,250], ...
model "ffa" {
  for_each  = setproduct(var.factors, var.half_lives)
  half_life = each.value[1]
  estimator "ffa" { factors = each.value[0] }
}

backtest {
  from        = "2024-01-02"
  refit_every = var.refit_every
}
