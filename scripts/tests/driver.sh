#!/usr/bin/env bash
# driver.sh FILE FUNCTION: runs one test function in an empty temporary folder.
set -euo pipefail

fail() {
  printf 'FAILED: %s\n' "$*" >&2
  exit 1
}

skip() {
  printf 'Skipped: %s\n' "$*"
  exit 77
}

need() {
  for program in "$@"; do command -v "$program" >/dev/null || skip "$program is not installed"; done
}

# expect_exit CODE COMMAND...: leaves the command's standard output and error in the file `output`.
expect_exit() {
  local status=0
  "${@:2}" >output 2>&1 || status=$?
  [[ $status == "$1" ]] || fail "'${*:2}' exited $status, not $1:"$'\n'"$(cat output)"
}

# expect_text FILE TEXT
expect_text() { grep -qF -- "$2" "$1" || fail "no '$2' in $1:"$'\n'"$(cat "$1")"; }
expect_no_text() { ! grep -qF -- "$2" "$1" || fail "'$2' is in $1:"$'\n'"$(cat "$1")"; }

# stand_in PATH [BODY]: a program that appends its name and arguments to the file `calls`.
stand_in() {
  mkdir -p "$(dirname "$1")"
  printf '#!/bin/sh\necho "%s $*" >>"%s"\n%s\n' "${1##*/}" "$sandbox/calls" "${2:-}" >"$1"
  chmod +x "$1"
}

sandbox=$(mktemp -d)
trap 'rm -rf "$sandbox"' EXIT
cd "$sandbox"
export WARPGAUGE_LOCK_DIR=$sandbox
# shellcheck source=/dev/null
source "$1"
"$2"
