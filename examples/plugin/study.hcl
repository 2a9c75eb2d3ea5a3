# An estimator from outside hyfa, in main.go, against a built-in one.

# The command runs in this folder. A built program starts faster: command = ["./plugin"]
plugin "example" { command = ["go", "run", "."] }

returns {
  path = "../data/market/prices.csv"
  kind = "prices"
}

model "constant" {
  for_each = { estimated = null, assumed = 0.5 } # null takes the option's default
  estimator "constant" { correlation = each.value }
}

model "ffa" {
  estimator "ffa" { factors = 10 }
}

backtest {
  from        = "2024-01-02"
  refit_every = 5
}
