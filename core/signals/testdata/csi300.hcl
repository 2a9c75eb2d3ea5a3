# All that the CSI 300's files allow. They have ratios to the price, but no statements.

variable "data" { type = string }

returns {
  path = "${var.data}/csi300/prices.csv"
  kind = "prices"
}

status { path = "${var.data}/csi300/tradestatus.csv" }
industries "sector" { path = "${var.data}/csi300/sectors.csv" }

field "amount" { path = "${var.data}/csi300/amount.csv" }
field "float_mcap" { path = "${var.data}/csi300/float_mcap.csv" }
field "turnover_pct" { path = "${var.data}/csi300/turnover_pct.csv" }
field "pb" { path = "${var.data}/csi300/pb_mrq.csv" }
field "pe" { path = "${var.data}/csi300/pe_ttm.csv" }
field "ps" { path = "${var.data}/csi300/ps_ttm.csv" }

characteristics "library" {
  library = ["available"]

  inputs {
    turnover = turnover_pct / 100
    BM       = 1 / pb
    EP       = 1 / pe
    SP       = 1 / ps
    ROE      = pb / pe
  }
}
