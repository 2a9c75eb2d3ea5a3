model "ffa" {
  for_each  = setproduct([5, 10, 15, 20], [60, 120, 250])
  half_life = each.value[1]
  estimator "ffa" { factors = each.value[0] }
}

backtest {
  from        = "2024-12-02"
  refit_every = 21
}
