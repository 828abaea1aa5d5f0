// A dot and an add with one subtle flaw each, written once for the CPU and the GPU. The flaw is
// chosen by the case's `items`.
#pragma once

#include <string>
#include <type_traits>

#include "warpgauge/kernel.hpp"

namespace warpgauge::testing {

enum class Flaw : std::uint8_t {
  none,
  loses_the_tail,
  doubles_the_tail,
  loses_the_last_256,
  loses_the_first,
  loses_one,
  doubles_one,
  loses_a_thread,
  shifts_an_operand,
  misreads_one_operand,
  reads_one_operand_twice,
  reads_past_the_end,
  narrow_accumulator,
  narrow_product,
  gives_nan,
  gives_zero,
  adds_to_the_old_output,
  keeps_its_old_sums,
  writes_on_the_first_launch_only,
  stops_writing_when_timed,
  repeats_its_first_answer,
  repeats_its_answer_when_timed,
  wrong_on_one_timed_launch,
  writes_past_the_output,
  writes_before_the_output,
  writes_past_the_scratch,
  writes_before_an_input,
  changes_an_input,
  swaps_two_outputs,
  last_bit_wrong,
};

inline constexpr std::uint64_t mutant_threads = 4096;

template <typename T>
struct Mutant {
  using Sum = Accumulator<T>;
  using Narrow = std::conditional_t<std::is_integral_v<T>, std::uint32_t, float>;

  struct State {
    std::uint64_t launches;
    Sum last_total;
    Sum sums[mutant_threads];  // NOLINT(modernize-avoid-c-arrays): also used on the GPU
  };

  T* a;
  T* b;
  void* output;
  State* state;
  std::uint64_t size;
  Flaw flaw;
  bool is_add;

  static Plan plan(const Problem& problem) {
    return {.scratch_bytes = sizeof(State),
            .depth = problem.size / mutant_threads + mutant_threads};
  }

  static Mutant of(const Call& call, bool is_add) {
    return {const_cast<T*>(call.input<T>(0)),
            const_cast<T*>(call.input<T>(1)),
            call.output_data,
            call.scratch<State>(),
            call.problem.size,
            static_cast<Flaw>(call.problem.items),
            is_add};
  }

  WARPGAUGE_HOST_DEVICE bool has(Flaw which) const { return flaw == which; }

  // How many times element i is taken.
  WARPGAUGE_HOST_DEVICE int uses(std::uint64_t i) const {
    const bool in_tail = i >= size / 4 * 4;
    if ((has(Flaw::loses_the_tail) && in_tail) || (has(Flaw::loses_the_first) && i == 0)) return 0;
    if ((has(Flaw::loses_the_last_256) && i + 256 >= size) ||
        (has(Flaw::loses_one) && i == size / 3))
      return 0;
    if (has(Flaw::loses_a_thread) && i % mutant_threads == 77) return 0;
    return (has(Flaw::doubles_the_tail) && in_tail) || (has(Flaw::doubles_one) && i == size / 3)
               ? 2
               : 1;
  }

  WARPGAUGE_HOST_DEVICE T second_operand(std::uint64_t i) const {
    if (has(Flaw::shifts_an_operand)) return b[(i + 1) % size];
    if (has(Flaw::misreads_one_operand) && i == size / 3) return b[i + 1];
    if (has(Flaw::reads_past_the_end) && i == size - 1) return b[size];
    return has(Flaw::reads_one_operand_twice) ? a[i] : b[i];
  }

  // The harness launches twice before it times.
  WARPGAUGE_HOST_DEVICE bool writes() const {
    return !(has(Flaw::writes_on_the_first_launch_only) && state->launches >= 1) &&
           !(has(Flaw::stops_writing_when_timed) && state->launches >= 4);
  }

  WARPGAUGE_HOST_DEVICE void work(std::uint64_t thread) const {
    Sum sum = has(Flaw::keeps_its_old_sums) && state->launches > 0 ? state->sums[thread] : Sum{};
    const bool adds = is_add && writes();
    for (std::uint64_t i = thread; i < size; i += mutant_threads) {
      const T right = second_operand(i);
      for (int use = 0; use < uses(i); ++use) {
        if (adds) static_cast<T*>(output)[i] = static_cast<T>(Sum(a[i]) + right);
        if (is_add) continue;
        sum += has(Flaw::narrow_product) ? Sum(T(Narrow(a[i]) * Narrow(right))) : Sum(a[i]) * right;
      }
    }
    state->sums[thread] = sum;
  }

  WARPGAUGE_HOST_DEVICE Sum total() const {
    Sum sum{};
    for (const Sum part : state->sums)
      sum = has(Flaw::narrow_accumulator) ? Sum(T(Narrow(sum) + Narrow(part))) : sum + part;
    const std::uint64_t launch = state->launches;
    if (has(Flaw::repeats_its_first_answer) && launch >= 1) return state->last_total;
    if (has(Flaw::repeats_its_answer_when_timed) && launch >= 2) return state->last_total;
    if (has(Flaw::wrong_on_one_timed_launch) && launch == 9) return sum / 2;
    if (has(Flaw::adds_to_the_old_output)) return sum + *static_cast<Sum*>(output);
    if (has(Flaw::gives_nan)) return sum * Sum(b[size]);
    return has(Flaw::gives_zero) ? Sum{} : sum;
  }

  template <typename Result>
  WARPGAUGE_HOST_DEVICE void damage(Result* results, std::uint64_t count) const {
    if (has(Flaw::writes_past_the_output)) results[count] = results[0];
    if (has(Flaw::writes_before_the_output)) results[-1] = results[0];
    if (has(Flaw::writes_past_the_scratch)) state[1].launches = 0;
    if (has(Flaw::writes_before_an_input)) b[-1] = b[0];
    if (has(Flaw::changes_an_input)) a[size / 2] = -a[size / 2];
    if (has(Flaw::last_bit_wrong)) *reinterpret_cast<unsigned char*>(results + count / 2) ^= 1U;
    if (!has(Flaw::swaps_two_outputs)) return;
    const Result first = results[40];
    results[40] = results[41];
    results[41] = first;
  }

  // By one thread, after all have done their work.
  WARPGAUGE_HOST_DEVICE void finish() const {
    if (is_add) {
      damage(static_cast<T*>(output), size);
    } else {
      state->last_total = total();
      if (writes()) *static_cast<Sum*>(output) = state->last_total;
      damage(static_cast<Sum*>(output), 1);
    }
    ++state->launches;
  }
};

// `Runner<T>` has static `prepare(call)` and `run(mutant, call)` for one kind of device.
template <template <typename> typename Runner>
Kernel mutant_kernel(const std::string& op, Type type) {
  const auto of_type = [&]<typename T>(T /*tag*/) {
    Kernel kernel{.variant = {op, "mutant"},
                  .type = type,
                  .plan = Mutant<T>::plan,
                  .prepare = Runner<T>::prepare};
    kernel.enqueue = [](const Call& call) { Runner<T>::run(Mutant<T>::of(call, false), call); };
    if (op == "add")
      kernel.enqueue = [](const Call& call) { Runner<T>::run(Mutant<T>::of(call, true), call); };
    return kernel;
  };
  if (type == Type::i32) return of_type(std::int32_t{});
  return type == Type::f32 ? of_type(float{}) : of_type(double{});
}

Kernel gpu_mutant(const std::string& op, Type type);

}  // namespace warpgauge::testing
