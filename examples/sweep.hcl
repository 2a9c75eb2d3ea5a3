# How many factors, and how long a memory? The report shows the score against each, and how the winner of the earlier
# half did in the later one. Change the grid without editing the file:
#
#   hyfa run sweep.hcl --var 'factors=[4,6,8]' --var refit_every=1

returns {
  path = "data/market/prices.csv"
  kind = "prices"
}

variable "factors" { default = [2, 4, 6, 10, 15] }
variable "half_lives" { default = [30, 60, 125, 250] }
variable "refit_every" { default = 5 }

# One model for each pair: ffa[2,30], ffa[2,60], ...
model "ffa" {
  for_each  = setproduct(var.factors, var.half_lives)
  half_life = each.value[1]
  estimator "ffa" { factors = each.value[0] }
}

backtest {
  from        = "2024-01-02"
  refit_every = var.refit_every
}
