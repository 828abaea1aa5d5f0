# shellcheck shell=bash
# scripts/lint with the real tools, on one small file.

test_cuda_is_linted_when_nvcc_is_a_wrapper_script() {
  need nvcc clang-format-14 clang-tidy-22 shellcheck
  stand_in bin/nvcc "exec '$(command -v nvcc)' \"\$@\""
  expect_exit 0 env CUDACXX="$PWD/bin/nvcc" "$SOURCE_DIR/scripts/lint" "$SOURCE_DIR/kernels/add/naive.cu"
  expect_text output "Clean: 1 sources"
  expect_no_text output Skipping
}

test_an_nvcc_that_does_not_work_is_named() {
  need clang-format-14 clang-tidy-22 shellcheck
  stand_in bin/nvcc 'exit 1'
  expect_exit 2 env CUDACXX="$PWD/bin/nvcc" "$SOURCE_DIR/scripts/lint" "$SOURCE_DIR/kernels/add/naive.cu"
  expect_text output "bin/nvcc does not say where its toolkit is"
}
