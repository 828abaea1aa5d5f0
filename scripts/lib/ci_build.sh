# shellcheck shell=bash
# shellcheck disable=SC2154  # `root`, `work` and `python` come from the script that sources this
# What scripts/ci builds: warpgauge itself, and the project's worker at two commits.

# Changes with anything that makes an earlier build of warpgauge unfit for this machine.
build_key() {
  {
    (cd "$root" && find CMakeLists.txt cmake kernels harness bench results -type f ! -name '*.pyc' -print0 | sort -z |
      xargs -0 sha256sum)
    "${CXX:-c++}" --version
    "$(find_nvcc)" --version || true
    nvidia-smi --query-gpu=compute_cap --format=csv,noheader || true
  } 2>/dev/null | sha256sum | cut -c 1-16
}

# Puts warpgauge on PATH, where CMake finds its package too. An installed one is used as it is.
provide_warpgauge() {
  if [[ ${WARPGAUGE_CI_DEVICE:-} != cpu ]] && has_gpu && ! find_nvcc >/dev/null; then
    explain_missing_toolkit
    exit 5
  fi
  have warpgauge && return
  prepare_build programs
  local cache=${WARPGAUGE_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/warpgauge} prefix staging
  prefix=$(realpath -m -- "$cache/$(build_key)")
  if [[ ! -d $prefix ]]; then
    say "Building warpgauge, to be kept in $prefix"
    quietly cmake -S "$root" -B "$work/warpgauge" -G Ninja -DWARPGAUGE_TESTS=OFF
    cmake --build "$work/warpgauge" >&2 || exit 2
    mkdir -p -- "$cache"
    staging=$(mktemp -d "$prefix.XXXXXX")
    quietly cmake --install "$work/warpgauge" --prefix "$staging"
    # Another job on this runner may have got there first.
    mv -T "$staging" "$prefix" 2>/dev/null || rm -rf "$staging"
  fi
  PATH=$prefix/bin:$PATH
}

# check_out_base REVISION DIR. CI's checkouts are shallow, so the commit may need fetching.
check_out_base() {
  local commit depth=() name=${1%^}
  if ! commit=$(git rev-parse --quiet --verify --end-of-options "$1^{commit}"); then
    [[ $(git rev-parse --is-shallow-repository) == false ]] || depth=(--depth=2)
    git fetch --quiet "${depth[@]}" --end-of-options origin "$name" ||
      die 2 "Cannot fetch the base commit '$1' from origin."
    commit=$(git rev-parse --verify "FETCH_HEAD${1#"$name"}") || die 2 "'$name' has no parent."
  fi
  say "The base is $commit."
  quietly git worktree add --detach "$2" "$commit"
  [[ ! -f $2/.gitmodules ]] || quietly git -C "$2" submodule update --init --recursive
}

# program_of_target BUILD: the file of any other executable target, such as a Google Benchmark program.
# Ninja knows the target as that file, or as a phony name for it.
program_of_target() {
  local query file=$WARPGAUGE_CI_WORKER
  query=$(ninja -C "$1" -t query "$file" 2>/dev/null) || return 0
  if [[ $query == *"input: phony"* ]]; then
    file=$(sed -n '3s/^ *//p' <<<"$query")
    query=$(ninja -C "$1" -t query "$file" 2>/dev/null) || return 0
  fi
  [[ $query != *"input: "*EXECUTABLE_LINKER* ]] || (cd "$1" && realpath -m -- "$file")
}

is_python() { [[ $WARPGAUGE_CI_WORKER == *.py ]]; }

# python_for SOURCE SIDE: prints an interpreter that imports from that copy of the project first.
# Otherwise both sides would import a package that the job has installed from the checkout.
python_for() {
  local source program=$work/$2-python/python
  source=$(realpath -- "$1")
  mkdir -p "${program%/*}"
  printf '#!/usr/bin/env bash\nPYTHONPATH=%q exec %q "$@"\n' \
    "$source:$source/src${PYTHONPATH:+:$PYTHONPATH}" "$python" >"$program"
  chmod +x "$program"
  echo "$program"
}

# build_worker SOURCE BUILD: prints the worker's path, or nothing when the project has none.
build_worker() {
  local options=() listing prefix program=""
  if is_python; then
    [[ ! -f $1/$WARPGAUGE_CI_WORKER ]] || echo "$1/$WARPGAUGE_CI_WORKER"
    return 0
  fi
  [[ -f $1/CMakeLists.txt ]] || return 0
  read -rd '' -a options <<<"${WARPGAUGE_CI_CMAKE_OPTIONS:-}" || true
  prefix=$(dirname "$(dirname "$(realpath "$(command -v warpgauge)")")")
  quietly cmake -S "$1" -B "$2" -G Ninja "${options[@]}" -DCMAKE_BUILD_TYPE=Release \
    "-Dwarpgauge_ROOT=$prefix"
  # warpgauge_add_worker writes this, so the project may put the program anywhere.
  listing=$2/warpgauge-workers/Release/$WARPGAUGE_CI_WORKER
  [[ -f $listing ]] || program=$(program_of_target "$2")
  [[ -f $listing || -n $program ]] || return 0
  cmake --build "$2" --target "$WARPGAUGE_CI_WORKER" >&2 || die 2 "The worker in $1 does not build."
  if [[ -f $listing ]]; then cat "$listing"; else echo "$program"; fi
}
