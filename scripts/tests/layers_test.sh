# shellcheck shell=bash
# The build's own compile commands, on a file that includes across the layers.

# preprocess LAYER HEADER
preprocess() {
  local folders
  grep -m 1 "\"command\".*/warpgauge_$1.dir/" "$BUILD_DIR/compile_commands.json" >line
  mapfile -t folders < <(grep -oE -e '-I[^ ]+' line)
  "${CXX:-c++}" "${folders[@]}" -x c++ -E - <<<"#if !__has_include(\"$2\")
#error refused
#endif"
}

test_a_layer_sees_only_what_it_links() {
  [[ -f $BUILD_DIR/compile_commands.json ]] || skip "the build lists no compile commands"
  expect_exit 0 preprocess compare stats/change.hpp
  for pair in compare:run/session.hpp compare:compare/fleet/fleet.hpp stats:report/report.hpp \
    worker:run/processes/worker.hpp run:worker/device.hpp; do
    expect_exit 1 preprocess "${pair%:*}" "${pair#*:}"
    expect_text output refused
  done
  ! grep -rn '#include "\.\./' "$SOURCE_DIR"/{harness,bench} || fail "a path leads around the check"
}
