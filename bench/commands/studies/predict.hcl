predict "blend" {
  predictor "ridge" {}
  predictor "gbdt" {}
  window = 12
  from   = "2024-07-01"
}
