# shellcheck shell=bash
# Finds or installs what the build needs. Sourced by the scripts, which all run under `set -eu`.

# shellcheck disable=SC2034  # for the scripts that source this
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
missing=()

say() { printf '%s\n' "$*" >&2; }

die() {
  local code=$1
  shift
  say "$*"
  exit "$code"
}

have() { command -v "$1" >/dev/null 2>&1; }

# want_program PROGRAM [PACKAGE]
want_program() { have "$1" || missing+=("${2:-$1}"); }

# want_header HEADER PACKAGE. The compiler is asked, so that a copy from any source counts.
# A pipe would also fail, under pipefail, whenever the compiler exits before the source is written.
want_header() {
  local source
  printf -v source '#if !__has_include(<%s>)\n#error\n#endif' "$1"
  "${CXX:-c++}" -x c++ -E - <<<"$source" >/dev/null 2>&1 || missing+=("$2")
}

# Installs the packages that want_* found missing. Fails, with the command to run, when it cannot.
install_missing() {
  ((${#missing[@]})) || return 0
  local packages=("${missing[@]}") apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
  missing=()
  if ! have apt-get; then
    say "Missing, by their Debian names: ${packages[*]}"
    return 1
  fi
  [[ $(id -u) == 0 ]] || apt=(sudo "${apt[@]}")
  say "Installing ${packages[*]}"
  if have "${apt[0]}"; then
    # One unreachable source fails the update and need not fail the installation.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install -y --no-install-recommends "${packages[@]}" >&2 && return 0
  fi
  say "Could not install them. As root, run: apt-get install ${packages[*]}"
  return 1
}

require_cmake_version() {
  local version
  version=$(cmake --version | sed -n '1s/^cmake version //p')
  printf '3.22\n%s\n' "$version" | sort -C -V ||
    die 2 "CMake $version is too old; 3.22 or later is needed. Get it from" \
      "https://cmake.org/download/ or with: sudo snap install cmake --classic"
}

# prepare_build programs|tests
prepare_build() {
  want_program "${CXX:-c++}" g++
  want_program cmake
  want_program ninja ninja-build
  [[ $1 != tests ]] || want_program git
  install_missing || exit 2
  require_cmake_version

  want_header benchmark/benchmark.h libbenchmark-dev
  want_header nlohmann/json.hpp nlohmann-json3-dev
  want_header CLI/CLI.hpp libcli11-dev
  want_header fmt/format.h libfmt-dev
  want_header boost/math/distributions.hpp libboost-dev
  want_header rapidjson/encodedstream.h rapidjson-dev
  want_header pcre2.h libpcre2-dev
  [[ $1 != tests ]] || want_header gtest/gtest.h libgtest-dev
  [[ $1 != tests ]] || want_header gmock/gmock.h libgmock-dev
  [[ $1 != tests ]] || /usr/bin/python3 -c 'import numpy' 2>/dev/null || missing+=(python3-numpy)
  install_missing || say "CMake will look for these libraries itself, or download them."
}

# Runs a chatty command, and shows its output only when it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || die 2 "$output"
}

# configure [CMAKE_OPTION...]: as the default preset, which needs CMake 3.25. Warnings are shown.
configure() {
  local first=(-G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
  [[ ! -e $root/build/build.ninja ]] || first=()
  cmake -S "$root" -B "$root/build" "${first[@]}" "$@" >/dev/null || exit 2
}

# A new build tree gets no tests, and one that exists keeps its choice.
configure_programs() {
  if [[ -e $root/build/build.ninja ]]; then configure; else configure -DWARPGAUGE_TESTS=OFF; fi
}

# The places that cmake/cuda.cmake searches, in its order.
find_nvcc() {
  command -v "${CUDACXX:-nvcc}" || command -v "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc"
}

has_gpu() {
  if have nvidia-smi; then
    [[ $(nvidia-smi -L 2>/dev/null) == GPU* ]]
  else
    compgen -G '/dev/nvidia[0-9]*' >/dev/null
  fi
}

# The newest major version of CUDA that both the driver and the GPU support, if there is one.
suitable_major() {
  local driver capability
  IFS=', ' read -r driver capability < <(
    nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null
  ) || true
  [[ $driver =~ ^[0-9]+\. ]] || driver=525
  [[ $capability =~ ^[0-9]+\.[0-9]$ ]] || capability=0
  if ((${driver%%.*} >= 580 && ${capability/./} >= 75)); then
    echo 13
  elif ((${driver%%.*} >= 525)); then
    echo 12
  fi
}

# packaged_toolkit SYSTEM MAJOR: a version that NVIDIA's repository for that system has, if any.
packaged_toolkit() {
  case $1:$2 in
    ubuntu2[24]04:13 | debian12:13) echo 13-0 ;;
    debian13:13) echo 13-1 ;;
    ubuntu2[024]04:1[23] | debian12:12) echo 12-9 ;;
  esac
}

explain_missing_toolkit() {
  local system machine major version keyring=cuda-keyring_1.1-1_all.deb
  # shellcheck source=/dev/null
  system=$(. "${WARPGAUGE_OS_RELEASE:-/etc/os-release}" 2>/dev/null && echo "$ID${VERSION_ID//./}") || true
  machine=$(uname -m)
  major=$(suitable_major)
  version=$(packaged_toolkit "$system" "$major")
  say "There is an NVIDIA GPU, but no CUDA compiler (nvcc) to build its kernels."
  if [[ -z $major ]]; then
    say "Its driver is too old for CUDA 12. Update it to 525 or later, then run this script again."
    return
  elif [[ -n $version ]]; then
    say "Install the toolkit, which leaves the driver alone, then run this script again:"
    say "  wget https://developer.download.nvidia.com/compute/cuda/repos/$system/${machine/aarch64/sbsa}/$keyring"
    say "  sudo dpkg -i $keyring && sudo apt-get update"
    say "  sudo apt-get install cuda-toolkit-$version"
  else
    version=12.9
    say "Install CUDA $version from https://developer.nvidia.com/cuda-toolkit-archive, or without root:"
    say "  micromamba create -p ~/cuda -c conda-forge cuda-version=$version cuda-nvcc cuda-cudart-static cuda-cupti-dev"
  fi
  say "If it is already installed, set CUDACXX to the path of nvcc, or load its module."
}
