# shellcheck shell=bash
# `warpgauge completions`, in each shell that is installed. `offers LINE` prints the candidates.

expect_completions() {
  "$BUILD_DIR/bin/warpgauge" completions "$1" --out script
  expect_offer "che" "check"
  expect_offer "check --reg" "--registers"
  expect_offer "check --cc 9.0 --format " "json text"
  expect_offer "completions " "bash fish zsh"
}

expect_offer() {
  local offered
  offered=$(offers "warpgauge $1" | cut -f1 | sort | xargs)
  [[ $offered == "$2" ]] || fail "after '$1' it offers '$offered', not '$2'"
}

# shellcheck disable=SC2317,SC2016  # each `offers` is called from above, and quotes for its shell
test_bash() {
  offers() {
    bash -c 'source ./script; read -ra COMP_WORDS <<<"$1^"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      COMP_WORDS[-1]=${COMP_WORDS[-1]%^}; _warpgauge; printf "%s\n" "${COMPREPLY[@]}"' bash "$1"
  }
  expect_completions bash
}

# shellcheck disable=SC2317,SC2016
test_zsh() {
  need zsh
  offers() {
    zsh -fc 'words=("${(@s: :)1}"); CURRENT=$#words
      compadd() { print -l -- ${(M)${(P)2}:#$words[-1]*} }; () { source ./script }' zsh "$1"
  }
  expect_completions zsh
}

# shellcheck disable=SC2317,SC2016
test_fish() {
  need fish
  offers() { HOME=$PWD fish -c 'source ./script; complete -C $argv[1]' "$1"; }
  expect_completions fish
}
