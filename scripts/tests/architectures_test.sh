# shellcheck shell=bash
# cmake/architectures.cmake, with stand-ins for nvcc and nvidia-smi.

# expect_choice WANTED GPUS CHOSEN
expect_choice() {
  stand_in bin/nvcc 'printf "sm_%s\n" '"${toolkit:-75 80 86 90 100 120 103}"
  stand_in bin/nvidia-smi "printf '%s\n' $2"
  cat >choose.cmake <<END
cmake_minimum_required(VERSION 3.25)
include("$SOURCE_DIR/cmake/architectures.cmake")
warpgauge_choose_architectures(chosen nvcc "$1")
message("[\${chosen}]")
END
  expect_exit 0 env PATH="$PWD/bin:$PATH" cmake -P choose.cmake
  expect_text output "[$3]"
}

test_each_local_gpu_gets_native_code_and_ptx() { expect_choice "" "8.6 9.0 8.6" "86;90"; }

test_a_gpu_newer_than_the_toolkit_gets_ptx() { expect_choice native 13.0 120-virtual; }

test_a_gpu_of_a_known_major_gets_its_native_code() {
  local toolkit="86 87 90 100 101 120"
  expect_choice "" "10.3 12.1 8.9" "100;120;86"
}

test_a_dropped_gpu_gets_a_warning() {
  expect_choice "" 7.0 90
  expect_text output "dropped sm_70"
}

test_all_has_ptx_for_each_major() { expect_choice all "" "75;80;86-real;90;100;103-real;120"; }

test_a_list_is_kept() { expect_choice "80;90a" 8.6 "80;90a"; }
