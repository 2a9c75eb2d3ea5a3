crowding "value" {
  factor    = "value"
  quantiles = 5
}
