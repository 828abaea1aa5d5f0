# shellcheck shell=bash
# Python kernels through the installed package.

small=(--shapes 7x100 --sizes 1003 --rounds 1 --sample-ms 0 --cache hot)

# use_python MODULE: installs warpgauge, and sets `python` to an interpreter that has the module.
use_python() {
  for python in python3 /usr/bin/python3 "$BUILD_DIR/tools/bin/python" ""; do
    [[ -n $python ]] || skip "no Python has $1"
    ! "$python" -c "import importlib.util as u; exit(not u.find_spec('$1'))" 2>/dev/null || break
  done
  expect_exit 0 cmake --install "$BUILD_DIR" --prefix prefix
  PATH=$PWD/prefix/bin:$PATH
}

# write_kernel FILE BODY: an add, whose body is one line.
write_kernel() {
  printf '%s\n' 'import time, numpy, warpgauge' '@warpgauge.kernel("add", library="numpy")' \
    'def mine(x, y):' "    $2" >"$1"
}

# expect_words TEXT: in `output`, however it was wrapped.
expect_words() {
  tr -s ' \n' ' ' <output >words
  expect_text words "$1"
}

test_each_flawed_kernel_gets_its_own_reason_and_costs_only_itself() {
  use_python numpy
  local file=$SOURCE_DIR/bench/tests/python/flawed.py name phrase count=0
  expect_exit 3 warpgauge try "$file" --python "$python" "${small[@]}" --timeout 1
  while read -r name phrase; do
    sed -n "\\|^[^ ].*/$name |,/^[^ ]/p" output | sed '1!{/^[^ ]/d}' | tr -s ' \n' ' ' >own
    expect_text own "$phrase"
    count=$((count + 1))
  done < <(sed -n 's/^def \(\w*\)(.*  # \(.*\)/\1 \2/p' "$file")
  ((count > 20)) || fail "only $count kernels were looked at"
}

test_the_example_is_right_and_is_listed_and_run_with_its_peers() {
  use_python numpy
  local file=$SOURCE_DIR/examples/python/numpy_kernels.py
  expect_exit 0 warpgauge try "$file" --python "$python" "${small[@]}" --kernel in_place
  expect_words "rmsnorm/in_place is right in f32 at 7×100. No change in its bits was found"
  expect_words "times as long as \`naive\`"
  expect_exit 0 warpgauge list --worker "$file" --python "$python" --device cpu --preset rows
  expect_text output softmax/shifted/f32/n=4096/cols=4096/block=auto/cold
  expect_no_text output layernorm/
  expect_exit 0 warpgauge run --worker "$file" --python "$python" --device cpu "${small[@]}" \
    --types f32 --out report.json
  expect_text output "4 cases: 4 ok"
  expect_text report.json '"NumPy": "'
  expect_exit 2 warpgauge run --worker "$file" --python "$python" --device cpu --variants none
}

test_ab_fails_a_slower_kernel_and_names_what_differs() {
  use_python numpy
  local ab=(warpgauge ab --device cpu --types f32 --sizes 1003 --variants mine --cache hot)
  write_kernel base.py "return x + y"
  write_kernel new.py "time.sleep(1e-4); return x + y"
  expect_exit 1 "${ab[@]}" base.py new.py --python "$python"
  expect_text output add/mine
  mkdir other
  echo 'import numpy; numpy.__version__ = "0.1"' >other/sitecustomize.py
  stand_in other/python "PYTHONPATH=$PWD/other exec $python \"\$@\""
  expect_exit 0 "${ab[@]}" base.py --base-python other/python --new-python "$python" --threshold 900
  grep -qE 'NumPy +0\.1 ' output || fail "NumPy is not among the differences: $(cat output)"
  [[ $(wc -l <calls) == 1 ]] || fail "Python was started for each round"
}

test_a_file_that_cannot_be_forked_is_imported_for_each_round() {
  use_python numpy
  write_kernel kernel.py "return x + y"
  echo 'import threading; threading.Thread(target=time.sleep, args=(99,)).start(); print("Hello")' >>kernel.py
  expect_exit 0 warpgauge try kernel.py --python "$python" "${small[@]:2}"
  (($(grep -c Hello output) > 2)) || fail "it was forked with a thread running"
}

test_a_case_whose_temporaries_may_not_fit_is_not_blamed() {
  use_python numpy
  write_kernel kernel.py "return x + y"
  local size=$(($(sed -n 's/^MemAvailable: *\([0-9]*\).*/\1/p' /proc/meminfo) * 1024 / 24))
  expect_exit 4 warpgauge try kernel.py --python "$python" --sizes "$size" --variants mine
  expect_words "With its temporary arrays"
}

test_the_workers_hash_covers_the_modules_that_it_imports() {
  use_python numpy
  write_kernel kernel.py "return helper.add(x, y)"
  echo 'import helper' >>kernel.py
  for body in "x + y" "y + x + 0"; do
    echo "def add(x, y): return $body" >helper.py
    warpgauge run --worker kernel.py --python "$python" --device cpu "${small[@]:2}" --out - |
      grep worker_hash >>hashes
  done
  [[ $(sort -u hashes | wc -l) == 2 ]] || fail "the hash stayed: $(cat hashes)"
}

test_a_bad_file_is_exit_2_with_the_remedy() {
  use_python numpy
  refused() {
    printf '%b\n' "$1" >kernel.py
    expect_exit 2 warpgauge try kernel.py --python "$python"
    expect_text output "$2"
  }
  local start='import warpgauge\n' rest='\ndef f(x): return x'
  refused 'def f(:' "SyntaxError: invalid syntax, at kernel.py:1"
  refused 'import no_such_library' "has no module 'no_such_library', at kernel.py:1"
  refused 'x = 1' "it has no kernel. Put @warpgauge.kernel"
  refused 'x\0 \0=\0' "Save it as UTF-8"
  refused "$start@warpgauge.kernel$rest" "name the operation"
  refused "$start@warpgauge.kernel('sofmax', library='numpy')$rest" "there is no 'sofmax'. Choose from"
  refused "$start@warpgauge.kernel('sum', library='numpy', types=['f8'])$rest" "there is no 'f8'"
  refused "${start}class Tuned: warmup = run = None\nwarpgauge.kernel('sum')(Tuned())" \
    "mark the function that launches it"
  echo '__version__ = "13.6.0"' >cupy.py
  touch ml_dtypes.py
  refused "$start@warpgauge.kernel('sum', library='cupy', types=['bf16'])$rest" "CuPy 14 or later"
  expect_exit 2 warpgauge try kernel.py --python no-such-python
  expect_text output "there is no Python 'no-such-python'"
  expect_exit 2 warpgauge try missing.py --python "$python"
  expect_text output "missing.py"
}

test_pytorch_tensors_are_the_workers_buffers_in_every_type() {
  use_python torch
  expect_exit 0 warpgauge run --worker "$SOURCE_DIR/examples/python/pytorch.py" --python "$python" \
    --device cpu --variants torch --types all --shapes 7x100,2x5003 --rounds 1 --sample-ms 0 \
    --cache hot --out report.json
  expect_text output "24 cases: 24 ok"
}

# expect_twins_fail OPTION...: each kernel of torch_twins.py is wrong in each of its types.
expect_twins_fail() {
  expect_exit 3 warpgauge run --worker "$SOURCE_DIR/bench/tests/python/torch_twins.py" \
    --python "$python" --types f32,f16,bf16 --filter '^(?!.*/(naive|tree|cub|tuned)/)' --rounds 1 \
    --sample-ms 0 --out report.json "$@"
  warpgauge show report.json --format csv | cut -d , -f 3,4,8 | sort -u >cases
  comm -23 <(cut -d , -f 1,2 cases | sort -u) <(grep -E 'wrong_result|status' cases | cut -d , -f 1,2 | sort) >passed
  [[ ! -s passed && $(grep -c wrong_result cases) == 42 ]] || fail "these passed: $(cat passed)"
  warpgauge show report.json --format csv | grep subtracts_in_16_bits >near
  expect_text near "a step that is computed in bf16, where f32 is needed"
  expect_no_text near "gives NaN"
}

test_the_usual_flaws_fail_in_pytorch_too() { # long
  use_python torch
  expect_twins_fail --device cpu --cache hot --shapes 4x128,3x2051
}

use_gpu() {
  nvidia-smi -L >/dev/null 2>&1 || skip "there is no GPU"
  use_python "$1"
}

test_the_usual_flaws_fail_on_a_gpu() { # gpu
  use_gpu triton
  expect_twins_fail --preset rows
}

test_pytorch_and_triton_pass_at_the_nine_shapes() { # gpu
  use_gpu triton
  local run=(warpgauge run --python "$python" --preset rows --rounds 1 --out report.json)
  expect_exit 0 "${run[@]}" --worker "$SOURCE_DIR/examples/python/triton_rows.py" --variants triton
  expect_text output "18 cases: 18 ok"
  run+=(--worker "$SOURCE_DIR/examples/python/pytorch.py")
  expect_exit 0 "${run[@]}" --ops softmax,rmsnorm,layernorm --variants torch,torch-compiled
  expect_text output "54 cases: 54 ok"
  expect_exit 0 "${run[@]}" --ops rowsum,rmsnorm --variants torch --types f32 --shapes 512x4096 --bits
  grep -q '^rowsum/torch .*differs from' output || fail "x.sum(1) is called stable: $(cat output)"
  ! grep -q '^rmsnorm/torch .*differs from' output || fail "rms_norm is not: $(cat output)"
}

test_cupy_and_synchronising_pass_and_another_stream_does_not() { # gpu
  use_gpu cupy
  expect_exit 3 warpgauge try "$SOURCE_DIR/bench/tests/python/on_gpu.py" --python "$python" --rounds 1
  for phrase in {in_cupy,synchronises,total}" is right" "went to another stream"; do
    expect_words "$phrase"
  done
}

test_the_gate_of_scripts_ci_gives_each_side_its_own_package() {
  use_python numpy
  need git
  export GIT_CONFIG_GLOBAL=$PWD/gitconfig
  printf '[user]\nname=Test\nemail=test@localhost\n[init]\ndefaultBranch=main\n' >gitconfig
  git init --quiet project
  mkdir project/{bench,src}
  write_kernel project/bench/kernel.py "return helper.add(x, y)"
  echo 'import helper' >>project/bench/kernel.py
  for body in "x + y" "time.sleep(1e-4) or x + y"; do
    printf 'import time\ndef add(x, y): return %s\n' "$body" >project/src/helper.py
    git -C project add --all
    git -C project commit --quiet --message "$body"
  done
  PYTHONPATH=$PWD/project/src WARPGAUGE_CI_WORKER=bench/kernel.py WARPGAUGE_CI_DEVICE=cpu \
    WARPGAUGE_CI_BASE=HEAD^ WARPGAUGE_CI_OPTIONS="--python $python --sizes 1003 --variants mine --cache hot" \
    expect_exit 1 env -C project "$SOURCE_DIR/scripts/ci" gate
  expect_text project/warpgauge-results/verdict.md add/mine
}
