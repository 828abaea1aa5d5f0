# shellcheck shell=bash
# What the releases stored still works. golden_test.sh reads the first one's reports, policy and
# history, and package_test.sh builds the examples.

cp -r "$SOURCE_DIR"/bench/tests/release/files/* .
cp -r "$SOURCE_DIR/bench/tests/release/be75ba9/files" be75ba9
PATH=$BUILD_DIR/bin:$PATH
export WARPGAUGE_HOST=recorded

# The cases of a report, without their times.
outcomes() { grep -oE '"(name|status|reason|result_hash)":"[^"]*"' "$1"; }

test_a_report_keeps_its_id_in_a_history() {
  local id
  for id in h200:3798edfb cpu:004ff367; do
    expect_exit 0 warpgauge history add history "${id%:*}.json"
    expect_text output "Added run ${id#*:}"
  done
}

test_its_sweep_gives_a_report_that_compares_with_its_own() {
  expect_exit 0 warpgauge run --device cpu --sweep sweep.json --out swept.json
  expect_text output "18 cases: 18 ok. 2 rounds"
  expect_exit 0 warpgauge compare cpu.json cpu-again.json --filter /tree/ --threshold 1000
}

test_its_cases_keep_their_names_and_their_bits() {
  expect_exit 0 warpgauge run --device cpu --ops sum,add,argmax,rowsum --axes cols=8 --variants naive,exact \
    --types f32,f16 --sizes 1000 --blocks 64 --cache cold --rounds 1 --sample-ms 0 --out now.json
  # A row sum has another input now, so its bits are neither the same nor said to have changed.
  diff <(outcomes <(sed '/"rowsum/s/result_hash//' be75ba9/cpu.json)) \
    <(outcomes <(sed '/"rowsum/s/result_hash//' now.json)) || fail "other outcomes"
  warpgauge compare be75ba9/cpu.json now.json --format json >verdict.json || true
  expect_text verdict.json '"name": "rowsum/'
  ! grep -q '"bits_changed": true' verdict.json || fail "bits are said to have changed"
}

test_its_history_keeps_its_runs_and_notes() {
  expect_exit 0 warpgauge history show be75ba9/history --runs
  for text in bf894cd5 a72ce1d4 pinned "accepted for ^sum/"; do expect_text output "$text"; done
}

# A run resumes only with its own device and worker, so the journal is given today's.
test_its_interrupted_run_resumes() {
  local key now
  expect_exit 0 warpgauge run --device cpu --ops sum --sizes 1 --rounds 1 --anonymize --out now.json
  for key in '"name": "CPU' '"uuid": "' '"worker_hash": "'; do
    now=$(grep -om 1 "${key}[^\"]*" now.json)
    sed -i "1s|${key}[^\"]*|$now|" be75ba9/stopped.json.journal
  done
  grep -oE '"samples_us":[^]]*]' be75ba9/stopped.json.journal >kept
  expect_exit 0 warpgauge run --resume --out be75ba9/stopped.json
  expect_text output "2 cases: 2 ok. 100 rounds"
  [[ $(grep -cFf kept be75ba9/stopped.json) == 2 ]] || fail "its samples are lost"
}
