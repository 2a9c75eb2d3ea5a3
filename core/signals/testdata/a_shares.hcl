# All that the A-shares' files allow.

variable "data" { type = string }

returns {
  path = "${var.data}/a_shares/returns.csv.gz"
  kind = "simple"
}

status { path = "${var.data}/a_shares/tradestatus.csv.gz" }
industries "sector" { path = "${var.data}/a_shares/sectors.csv" }

field "float_mcap" {
  path   = "${var.data}/a_shares/monthly.csv.gz"
  column = "float_mcap"
}

characteristics "library" { library = ["available"] }
