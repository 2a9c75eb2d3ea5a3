track "fund" {
  index { path = "index.csv" }
  names           = 25
  from            = "2024-07-01"
  rebalance_every = 63
}
