# shellcheck shell=bash
# The tarball, and the example project built outside the checkout.

small=(--device cpu --types f32 --sizes 4097 --rounds 1)

# Leaves the tarball's content in a folder whose name has a space.
unpack() {
  expect_exit 0 cpack --config "$BUILD_DIR/CPackConfig.cmake" -B packed
  prefix="$PWD/moved here"
  mkdir "$prefix"
  tar -xzf packed/*.tar.gz -C "$prefix" --strip-components 1
}

# build_example SOURCE CMAKE_OPTION...
build_example() {
  expect_exit 0 cmake -S "$1" -B build -G Ninja "${@:2}"
  expect_exit 0 cmake --build build --target my-worker
}

# expect_ok WARPGAUGE OPERATION/VARIANT...: the example's worker passes each.
expect_ok() {
  for name in "${@:2}"; do
    expect_exit 0 "$1" run --worker build/my-worker "${small[@]}" --blocks auto --filter "^$name/" \
      --out report.json
    expect_text output "1 case: 1 ok"
  done
}

test_the_tarball_runs_anywhere_and_loads_only_system_libraries() {
  unpack
  ln -s "$prefix/bin/warpgauge" linked
  expect_exit 0 env -i WARPGAUGE_LOCK_DIR="$PWD" ./linked run "${small[@]}" --ops sum --out report.json
  ldd "$prefix"/bin/* | grep '=>' | grep -vF "=> $prefix/" >loaded
  ! grep -vE '^\s*lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|asan|ubsan)\.so' loaded ||
    fail "it needs libraries that it does not carry"
  expect_text "$prefix/share/bash-completion/completions/warpgauge" "--preset"
  ! grep -rF -e "$SOURCE_DIR" -e "$BUILD_DIR" "$prefix/lib/cmake" || fail "it names the build machine"
}

# expect_links PAGE...: each link leads to a file, and to a heading that it has.
expect_links() {
  local page link target
  for page in "$@"; do
    while read -r link; do
      target=$(dirname "$page")/${link%%#*}
      [[ $link != \#* ]] || target=$page
      [[ -e $target ]] || fail "$page links to $link"
      [[ $link != *\#* ]] || sed -n 's/^#\+ //p' "$target" | tr -cd 'A-Za-z0-9 \n-' | tr 'A-Z ' 'a-z-' |
        grep -xF -- "${link#*#}" >/dev/null || fail "$page links to $link, which is no heading"
    done < <(grep -oP '\]\(\K[^): ]+(?=\))' "$page")
  done
}

test_the_manuals_links_work_here_and_when_installed() {
  unpack
  expect_links "$SOURCE_DIR"/{.,docs}/*.md "$prefix"/share/doc/warpgauge/*.md
}

test_the_releases_examples_and_the_manual_build_against_the_installed_package() { # long
  unpack
  diff -r "$SOURCE_DIR/examples" "$prefix/share/warpgauge/examples" || fail "other examples are installed"
  cp -r "$SOURCE_DIR/bench/tests/release/be75ba9/examples" project
  # shellcheck disable=SC2016  # Markdown's code fence
  sed -n '/^\/\/ max\.cpp/,/^```/p' "$SOURCE_DIR/docs/your-kernels.md" | sed '$d' >project/max.cpp
  echo 'target_sources(my-worker PRIVATE max.cpp)' >>project/CMakeLists.txt
  cat >>project/max.cpp <<'END'
void add_up(const float* x, float* total, int n) { for (*total = 0; n > 0;) *total += x[--n]; }
const warpgauge::CpuLauncher launcher({.operation = "sum", .name = "launcher"}, &add_up);
END
  build_example project "-DCMAKE_PREFIX_PATH=$prefix"
  expect_ok "$prefix/bin/warpgauge" add/pairs axpy/plain max/loop sum/launcher sum/tuned
  expect_exit 0 "$prefix/bin/warpgauge" run --worker build/my-worker --device cpu --rounds 1 \
    --variants pairs,plain,loop --types all --sizes 1,2,3,1027 --out report.json

  expect_exit 0 cmake --build build --target operations-worker
  local general=("$prefix/bin/warpgauge" run --worker build/operations/operations-worker --device cpu
    --rounds 1 --types "f32,i8" --sizes 2051 --out report.json)
  expect_exit 0 "${general[@]}" --variants loop
  expect_text output "6 cases: 6 ok"
  expect_exit 3 "${general[@]}" --variants wrong
  expect_text output "6 cases: 6 wrong_result"

  echo 'int main() { return 0; }' >>project/max.cpp
  expect_exit 1 cmake --build build --target my-worker
  expect_text output "multiple definition of \`main'"
}

test_a_wrong_type_gets_a_short_message() {
  need nvcc
  sed 's/c.input<T>(1)/c.input<int>(1)/; s/CudaVariant<AddPairs>/CudaVariant<AddPairs, float>/' \
    "$SOURCE_DIR/examples/add_pairs.cu" >wrong.cu
  ! nvcc -std=c++20 -ptx "-I$SOURCE_DIR/kernels" wrong.cu >output 2>&1 || fail "it compiled"
  expect_text output "these arguments do not fit the kernel's parameters"
  (($(wc -l <output) < 15)) || fail "it is long: $(cat output)"
}

# This compiles the worker's layers again, so it leaves out CUDA and optimisation.
test_the_example_builds_from_a_git_url() { # long
  need git
  mkdir upstream
  cp -r "$SOURCE_DIR"/{CMakeLists.txt,bench,cmake,harness,kernels,results} upstream/
  git -C upstream init --quiet --initial-branch main
  git -C upstream add --all
  git -C upstream -c user.name=Test -c user.email=test@localhost commit --quiet --message Copy
  cp -r "$SOURCE_DIR/examples" project
  build_example project "-DWARPGAUGE_GIT_URL=file://$PWD/upstream" -DWARPGAUGE_CUDA=OFF \
    -DCMAKE_BUILD_TYPE=None
  expect_ok "$BUILD_DIR/bin/warpgauge" add/pairs axpy/plain sum/tuned
}
