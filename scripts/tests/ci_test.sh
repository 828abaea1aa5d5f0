# shellcheck shell=bash
# scripts/ci, against local repositories that hold the example's axpy, on the CPU device.

commit() { git -C "$1" add --all && git -C "$1" commit --quiet --message "$2"; }

# set_flaw FLAW: commits the project with that flaw.
set_flaw() {
  cp "$SOURCE_DIR"/examples/axpy* author/
  cat >author/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(mine CXX)
find_package(warpgauge REQUIRED)
warpgauge_add_worker(mine NO_BUILTIN_VARIANTS SOURCES axpy.cpp axpy_cpu.cpp)
target_compile_definitions(mine PRIVATE EXAMPLE_FLAW=$1)
END
  commit author "Flaw: $1"
}

# Leaves the repository `author`, whose one commit has no kernels yet.
make_repository() {
  need git
  export GIT_CONFIG_GLOBAL=$PWD/gitconfig GITHUB_STEP_SUMMARY=$PWD/summary
  printf '[user]\nname=Test\nemail=test@localhost\n[init]\ndefaultBranch=main\n' >gitconfig
  expect_exit 0 cmake --install "$BUILD_DIR" --prefix prefix
  PATH=$PWD/prefix/bin:$PATH
  export WARPGAUGE_CI_WORKER=mine WARPGAUGE_CI_DEVICE=cpu WARPGAUGE_CI_OUT=$PWD/results
  export WARPGAUGE_CI_OPTIONS="--ops axpy --types f32 --sizes 4097 --cache hot"
  git init --quiet author
  touch author/README author/notes.txt
  commit author "Start"
}

# run_ci MODE: in a new shallow clone, as on a CI service.
run_ci() {
  rm -rf checkout
  git clone --quiet --depth 1 "file://$PWD/author" checkout
  env -C checkout "$SOURCE_DIR/scripts/ci" "$1"
}

test_the_gate_fails_a_wrong_answer() {
  make_repository
  set_flaw none
  set_flaw wrong
  WARPGAUGE_CI_BASE="$(git -C author rev-parse HEAD)^" expect_exit 3 run_ci gate
  expect_text summary axpy/plain
  for file in verdict.{md,html,xml,json} {base,new}.json; do
    [[ -s results/$file ]] || fail "no $file"
  done
  [[ $(git -C checkout worktree list | wc -l) == 1 ]] || fail "the base's work tree is left"
}

test_a_google_benchmark_program_is_gated_as_it_is() {
  make_repository
  mkdir author/bench
  cp "$SOURCE_DIR/bench/tests/external/plain_benchmark.cpp" author/bench/
  printf 'cmake_minimum_required(VERSION 3.22)\nproject(mine CXX)\nadd_subdirectory(bench)\n' >author/CMakeLists.txt
  printf '%s\n' 'find_package(benchmark REQUIRED)' 'add_executable(mine plain_benchmark.cpp)' \
    'target_compile_features(mine PRIVATE cxx_std_17)' \
    'target_link_libraries(mine benchmark::benchmark)' >author/bench/CMakeLists.txt
  cmake -S author -B probe >/dev/null 2>&1 || skip "Google Benchmark is not installed"
  commit author "Add a benchmark"
  sed -i 's/? 2 : 1/? 2 : 3/' author/bench/plain_benchmark.cpp
  commit author "Do three times the work"
  unset WARPGAUGE_CI_DEVICE
  BENCHMARK_MIN_TIME=0.02 WARPGAUGE_CI_OPTIONS="" WARPGAUGE_CI_BASE="$(git -C author rev-parse HEAD)^" \
    expect_exit 1 run_ci gate
  expect_text summary "not validated"
}

test_the_first_pull_request_is_only_validated_and_names_stay_text() {
  make_repository
  # shellcheck disable=SC2016  # the name must not expand
  local branch='$(touch${IFS}expanded);`touch${IFS}expanded`'
  git -C author branch "$branch"
  set_flaw none
  WARPGAUGE_CI_BASE=$branch expect_exit 0 run_ci gate
  expect_text summary "only validated"
  [[ -z $(find . -name expanded) ]] || fail "a branch name ran as a command"
}

test_history_gathers_runs_on_its_own_branch() {
  make_repository
  set_flaw none
  # The first push loses a race: the hook refuses it once.
  stand_in author/.git/hooks/pre-receive '[ -e raced ] || { touch raced; exit 1; }'
  export WARPGAUGE_HOST=secret-host
  expect_exit 0 run_ci history
  set_flaw wrong
  expect_exit 3 run_ci history
  [[ -s results/history.html ]] || fail "no trend page"
  [[ -z $(git -C checkout status --porcelain) ]] || fail "the checkout has changed"

  git clone --quiet --branch warpgauge-history author history
  [[ $(git -C history rev-list --count HEAD) == 2 ]] || fail "expected a commit for each run"
  expect_exit 0 warpgauge history show history
  expect_text output "2 runs"
  ! grep -rq -e secret-host -e "$PWD" --exclude-dir .git history results || fail "a name has leaked"
  for revision in main main^; do
    grep -rq --exclude-dir .git "$(git -C author rev-parse "$revision")" history ||
      fail "the run of $revision is not in the history"
  done
}

test_a_lost_case_fails_the_history_job_until_it_is_allowed() { # long
  make_repository
  set_flaw none
  local options="--ops axpy --types f32 --cache hot --threshold 1000 --sizes 4097"
  WARPGAUGE_CI_OPTIONS="$options,5000" expect_exit 0 run_ci history
  for _ in 1 2; do WARPGAUGE_CI_OPTIONS=$options expect_exit 4 run_ci history; done
  WARPGAUGE_CI_OPTIONS="$options --allow-missing" expect_exit 0 run_ci history
}

test_a_code_branch_is_no_history_even_in_a_shallow_clone() {
  make_repository
  git -C author branch older
  set_flaw none
  WARPGAUGE_CI_HISTORY_BRANCH=older expect_exit 2 run_ci history
  expect_text output "holds the project's code"
  [[ $(git -C author rev-list --count older) == 1 ]] || fail "it pushed to a code branch"
}

test_history_works_in_a_sparse_checkout_of_another_owner_with_judging_options() { # long
  make_repository
  set_flaw none
  expect_exit 0 run_ci history
  git -C checkout sparse-checkout set nothing
  # git's own switch makes every repository look like another's, which the origin is not.
  git -C checkout config remote.origin.uploadpack "env -u GIT_TEST_ASSUME_DIFFERENT_OWNER git upload-pack"
  git -C checkout config remote.origin.receivepack "env -u GIT_TEST_ASSUME_DIFFERENT_OWNER git receive-pack"
  WARPGAUGE_CI_OPTIONS+=" --allow-missing --threshold 900 --budget=60"
  expect_exit 0 env -C checkout GIT_TEST_ASSUME_DIFFERENT_OWNER=1 "$SOURCE_DIR/scripts/ci" history
  [[ $(git -C author ls-tree -r warpgauge-history | wc -l) == 2 ]] || fail "expected two runs"
}

test_a_check_that_fails_in_itself_never_passes_the_job() { # long
  make_repository
  set_flaw none
  mv prefix/bin/warpgauge prefix/bin/real
  stand_in prefix/bin/warpgauge "[ \"\$2\" != check ] || exit 4; exec '$PWD/prefix/bin/real' \"\$@\""
  expect_exit 2 run_ci history
  expect_text output "no verdict"
}

test_bad_settings_are_named() {
  make_repository
  WARPGAUGE_CI_WORKER='' expect_exit 2 run_ci gate
  expect_text output WARPGAUGE_CI_WORKER
  WARPGAUGE_CI_BASE=absent expect_exit 2 run_ci gate
  expect_text output "Cannot fetch the base commit 'absent'"
  WARPGAUGE_CI_BASE=main expect_exit 2 run_ci gate
  expect_text output "has no worker 'mine'"
  WARPGAUGE_CI_HISTORY_BRANCH=main expect_exit 2 run_ci history
  expect_text output "holds the project's code"
}

test_the_action_passes_every_input_as_a_variable() {
  local input
  ! grep -E '^ +run:.*(\$\{\{|[|>]-?$)' "$SOURCE_DIR/action.yml" || fail "a command is not one fixed line"
  while read -r input; do
    expect_text "$SOURCE_DIR/action.yml" "\${{ inputs.$input"
    expect_text "$SOURCE_DIR/docs/ci.md" "| \`$input\` |"
  done < <(sed -n '/^inputs:/,/^runs:/s/^  \([a-z-]*\):$/\1/p' "$SOURCE_DIR/action.yml")
}

# A stand-in for cmake installs the programs that are already built.
test_warpgauge_is_built_once_and_then_kept() {
  make_repository
  PATH=$PWD/bin:${PATH#*:}
  ! command -v warpgauge || skip "a warpgauge is on PATH"
  stand_in bin/cmake "case \$1 in
    --version) echo cmake version 3.25.1 ;;
    --install) cp -r '$PWD/prefix/.' \"\$4\" ;;
  esac"
  stand_in bin/apt-get
  stand_in bin/id 'echo 0'
  for _ in first second; do
    WARPGAUGE_CI_CACHE=$PWD/cache WARPGAUGE_CI_BASE=main expect_exit 2 run_ci gate
    expect_text output "has no worker"
  done
  [[ $(grep -c '^cmake --build' calls) == 1 ]] || fail "$(cat calls)"
  expect_exit 0 cache/*/bin/warpgauge --version
}

# actionlint reads an action only as a local one, and then checks a workflow's inputs against it.
test_the_example_workflow_fits_the_action() {
  need actionlint git
  git init --quiet
  mkdir -p .github/workflows
  cp "$SOURCE_DIR/action.yml" .
  sed 's|OWNER/warpgauge@main|./|' "$SOURCE_DIR/examples/workflows/github.yml" >.github/workflows/a.yml
  expect_exit 0 actionlint
  sed -i 's/ worker:/ misspelt:/' .github/workflows/a.yml
  expect_exit 1 actionlint
}
