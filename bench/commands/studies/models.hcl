model "ffa" {
  estimator "ffa" { factors = 15 }
}

model "hfa" {
  estimator "hfa" { factors = 15 }
}

model "adaptive" {
  estimator "adaptive" {}
}

model "ledoit_wolf" {
  estimator "ledoit_wolf" {}
}
