#!/usr/bin/env bash
# Times a day's update against a fit, through the hyfa in PATH, on the CSI 300 and the A-shares under HYFA_DATA.
set -euo pipefail
data=$(realpath -e "$HYFA_DATA")
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
TIMEFORMAT='%R s wall, %U s user, %S s system'

timed() {
  printf '%-8s %-9s %-12s ' "$market" "$model" "$1"
  { time hyfa "$2" study.hcl --model "$model" --out "$3" >/dev/null 2>&1; } 2>&1
}

gunzip -c "$data/a_shares/returns.csv.gz" >a_shares.csv
cp "$data/csi300/prices.csv" csi300.csv
for market in csi300 a_shares; do
  kind=simple models='ffa adaptive'
  [[ $market == csi300 ]] && kind=prices models+=' greedy'
  cat >study.hcl <<STUDY
returns {
  path = "rows.csv"
  kind = "$kind"
}
industries "sector" { path = "$data/$market/sectors.csv" }
$([[ $market == csi300 ]] && echo "exposures \"styles\" { path = \"$data/csi300/styles.csv\" }")
model "ffa" {
  estimator "ffa" { factors = 15 }
}
model "adaptive" {
  exposures = ["sector"]
  estimator "adaptive" {}
}
model "greedy" {
  exposures = ["styles"]
  estimator "hfa" { factors = 15 }
  selector "greedy" {}
}
STUDY
  for model in $models; do
    rm -rf daily fitted
    sed '$d' $market.csv >rows.csv
    hyfa update study.hcl --model "$model" --out daily >/dev/null 2>&1
    cp $market.csv rows.csv
    timed fit fit fitted
    timed update update daily
    timed 'nothing new' update daily
    du -m daily/state.hyfa
  done
done
