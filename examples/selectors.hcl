# Which exposures are worth their place? Size and value drive these simulated returns; noise_1 and noise_2 do not.

returns {
  path = "data/market/prices.csv"
  kind = "prices"
}

exposures "styles" { path = "data/market/styles.csv" }

locals { candidates = ["size", "value", "noise_1", "noise_2"] }

# Six factors in all: each exposure that a selector drops makes room for a statistical factor.
model "everything" {
  exposures = local.candidates
  estimator "hfa" { factors = 6 }
}

# Ranks the candidates in sample, and takes as many as have lately forecast best.
model "greedy" {
  exposures = local.candidates
  estimator "hfa" { factors = 6 }
  selector "greedy" { decay = 0.97 }
}

# Fits all 15 sets, and takes the one that has lately forecast best.
model "exhaustive" {
  exposures = local.candidates
  estimator "hfa" { factors = 6 }
  selector "exhaustive" { decay = 0.97 }
}

backtest {
  from        = "2024-01-02"
  warmup      = 100 # days before `from` in which the selectors gather evidence
  refit_every = 5
}
