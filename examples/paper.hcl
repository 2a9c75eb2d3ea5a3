# Experiment 3 of the hybrid factor analysis paper, cut down to 100 assets and 380 days. Ten given and ten hidden
# factors drive the returns, and the last three given ones are weak. For the full size:
#
#   hyfa simulate paper --experiment 3 --out experiment3 && hyfa run experiment3/study.hcl

returns {
  path   = "data/paper/returns.csv"
  kind   = "log"
  screen = false
}

exposures "given" {
  path        = "data/paper/exposures.csv"
  standardize = false
}

locals { half_life = 60 }

model "ols" {
  half_life = local.half_life
  estimator "ols" {}
}

model "ffa" {
  half_life = local.half_life
  estimator "ffa" { factors = 13 }
}

model "hfa" {
  half_life = local.half_life
  estimator "hfa" { factors = 13 }
}

# The paper's HFA+: it drops the weak given factors, and spends their places on statistical ones.
model "hfa_plus" {
  half_life = local.half_life
  estimator "hfa" { factors = 13 }
  selector "greedy" { decay = 0.7 }
}

backtest {
  from   = "2024-10-09"
  warmup = 20
}
