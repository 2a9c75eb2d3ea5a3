#!/usr/bin/env bash
# Times a sweep of 200 models on clusters of one-thread workers, and the overhead of a unit, with the hyfa and
# temporal in PATH. The arguments are the numbers of workers, 1 and 2 by default. PORT is that of the server, and
# YEARS the length of the backtest. Linux's taskset keeps each worker and its plugins on one core, as they would
# otherwise take a little more than one; PIN=0 frees them.
set -euo pipefail
(($#)) || set -- 1 2
port=${PORT:-17233}
cd "$(mktemp -d)"
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$PWD"' EXIT
export TEMPORAL_VERSION_CHECK_DISABLED=1 TEMPORAL_CONFIG_FILE=$PWD/none.toml

# await FILE PHRASE PID waits until a process has printed a phrase.
await() {
  until [[ $(<"$1") == *"$2"* ]]; do
    kill -0 "$3" 2>/dev/null || { cat "$1" >&2 && exit 1; }
    sleep 0.1
  done
}

# timed STUDY FLAGS... sets ms to the wall time of a run.
timed() {
  local start=${EPOCHREALTIME//[.,]/}
  hyfa run "$1/study.hcl" "${@:2}" >run.log 2>&1 || { cat run.log >&2 && exit 1; }
  ms=$(((${EPOCHREALTIME//[.,]/} - start) / 1000))
}

# clustered STUDY WORKERS times a run on a new queue and an empty store.
clustered() {
  local name=$1-$2-$RANDOM workers=() i
  local flags=(--temporal "127.0.0.1:$port" --task-queue "$name" --store "$name")
  for ((i = 0; i < $2; i++)); do
    : >worker$i.log
    local own=(taskset -c "$((i % $(nproc)))")
    [[ ${PIN:-1} == 1 ]] || own=()
    "${own[@]}" hyfa worker "${flags[@]}" --workers 1 2>>worker$i.log &
    workers+=($!)
    await worker$i.log ready $!
  done
  timed "$1" "${flags[@]}"
  kill "${workers[@]}"
  wait "${workers[@]}"
}

# study NAME ASSETS PERIODS FROM
study() {
  hyfa simulate --assets "$2" --periods "$3" --out "$1" >/dev/null 2>&1
  cat >"$1/study.hcl" <<STUDY
returns {
  path = "prices.csv"
  kind = "prices"
}
model "ffa" {
  for_each  = setproduct(range(1, 11), range(60, 260, 10))
  half_life = each.value[1]
  estimator "ffa" { factors = each.value[0] }
}
backtest { from = "$4" }
STUDY
}

hundredths() { printf '%d.%02d' $(($1 / 100)) $(($1 % 100)); }

: >temporal.log
temporal server start-dev --headless --ip 127.0.0.1 --port "$port" >>temporal.log 2>&1 &
await temporal.log Server: $!
years=${YEARS:-1}
study sweep 500 $((239 + 261 * years)) "$((2025 - years))-01-02"
study tiny 40 60 2024-12-27

for count; do
  clustered sweep "$count"
  : "${first:=$ms}"
  sum=$(sha256sum <sweep/study.out/scores.csv)
  echo "workers: $count  $(hundredths $((ms / 10))) s  speed-up $(hundredths $((100 * first / ms)))  scores ${sum::12}"
done

# These models have next to nothing to fit, so their time is overhead.
timed tiny --workers 1 --no-cache
echo "a unit on this machine alone: $(hundredths $((ms / 2))) ms"
clustered tiny 1
echo "a unit through the cluster:   $(hundredths $((ms / 2))) ms"
