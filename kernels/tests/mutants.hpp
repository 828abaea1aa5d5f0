// Kernels with one subtle flaw each, written once for the CPU and the GPU. The flaw is chosen by
// the case's `items`.
#pragma once

#include <cmath>
#include <cstring>
#include <map>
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
  loses_the_last,
  loses_every_tenth,
  loses_a_middle_tenth,
  starts_from_zero,
  rounds_inputs_to_f16,
  cuts_inputs_to_tf32,
  stores_32_bits,
  keeps_its_answer_while_a_few_are_unchanged,
  skips_tiles_that_look_done,
  // These are right on the usual inputs.
  needs_alignment,
  counts_in_32_bits,
  drops_nan,
  flushes_subnormals,
  clamps_large_values,
};

enum class Job : std::uint8_t { add, dot, sum, max, squares, norm };

inline constexpr std::uint64_t mutant_threads = 4096;

template <typename T>
struct Mutant {
  using Sum = Accumulator<T>;
  using Narrow = std::conditional_t<std::is_integral_v<T>, std::uint32_t, float>;

  static constexpr std::uint64_t tile = 16;

  struct State {
    std::uint64_t launches;
    Sum last_total;
    Sum last_glance;
    Sum sums[mutant_threads];  // NOLINT(modernize-avoid-c-arrays): also used on the GPU
  };

  T* a;
  T* b;
  void* output;
  State* state;
  std::uint64_t size;
  Flaw flaw;
  Job job;
  std::uint64_t launch_of_case;  // on any copy of the scratch

  static Plan plan(const Problem& problem) {
    return {.scratch_bytes = sizeof(State),
            .depth = problem.size / mutant_threads + mutant_threads};
  }

  static Mutant of(const Call& call, Job job, std::uint64_t launch_of_case) {
    return {const_cast<T*>(call.input<T>(0)),
            const_cast<T*>(call.input<T>(1)),
            call.output_data,
            call.scratch<State>(),
            call.problem.size,
            static_cast<Flaw>(call.problem.items),
            job,
            launch_of_case};
  }

  WARPGAUGE_HOST_DEVICE bool has(Flaw which) const { return flaw == which; }

  // How many times element i is taken.
  WARPGAUGE_HOST_DEVICE int uses(std::uint64_t i) const {
    const bool in_tail = i >= size / 4 * 4;
    if ((has(Flaw::loses_the_tail) && in_tail) || (has(Flaw::loses_the_first) && i == 0)) return 0;
    if ((has(Flaw::loses_the_last_256) && i + 256 >= size) ||
        (has(Flaw::loses_one) && i == size / 3))
      return 0;
    if (has(Flaw::loses_the_last) && i == size - 1) return 0;
    if (has(Flaw::loses_every_tenth) && i % 10 == 7) return 0;
    if (has(Flaw::loses_a_middle_tenth) && i * 10 / size == 6) return 0;
    if (has(Flaw::counts_in_32_bits) && static_cast<std::int32_t>(i) < 0) return 0;
    if (has(Flaw::loses_a_thread) && i % mutant_threads == 77) return 0;
    return (has(Flaw::doubles_the_tail) && in_tail) || (has(Flaw::doubles_one) && i == size / 3)
               ? 2
               : 1;
  }

  // Both types keep 10 of a float's 23 bits.
  WARPGAUGE_HOST_DEVICE static T narrowed(float value, std::uint32_t rounding) {
    std::uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits + rounding) & ~0x1fffU;
    memcpy(&value, &bits, sizeof bits);
    return static_cast<T>(value);
  }

  WARPGAUGE_HOST_DEVICE T first_operand(std::uint64_t i) const {
    const std::uint64_t past_boundary = reinterpret_cast<std::uintptr_t>(a) % 16 / sizeof(T);
    if (has(Flaw::needs_alignment)) return (a - past_boundary)[i];
    const auto value = static_cast<double>(a[i]);
    if (has(Flaw::rounds_inputs_to_f16)) return narrowed(static_cast<float>(value), 0x1000);
    if (has(Flaw::cuts_inputs_to_tf32)) return narrowed(static_cast<float>(value), 0);
    if (has(Flaw::drops_nan) && std::isnan(value)) return 0;
    if (has(Flaw::flushes_subnormals) && std::fabs(value) < 0x1p-126) return 0;
    return has(Flaw::clamps_large_values) && value > 1e9 ? T(1e9) : a[i];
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
           !(has(Flaw::stops_writing_when_timed) && launch_of_case >= 4);
  }

  WARPGAUGE_HOST_DEVICE Sum term(std::uint64_t i) const {
    const T left = first_operand(i);
    if (job == Job::squares) return Sum(left) * left;
    if (job != Job::dot) return left;
    const T right = second_operand(i);
    return has(Flaw::narrow_product) ? Sum(T(Narrow(left) * Narrow(right))) : Sum(left) * right;
  }

  WARPGAUGE_HOST_DEVICE Sum identity() const {
    return job == Job::max && !has(Flaw::starts_from_zero) ? Sum(-2e9) : Sum{};
  }

  WARPGAUGE_HOST_DEVICE Sum join(Sum left, Sum right) const {
    if (job != Job::max) return left + right;
    return left > right ? left : right;
  }

  WARPGAUGE_HOST_DEVICE void add_tile(std::uint64_t first) const {
    T* const sums = static_cast<T*>(output);
    if (has(Flaw::skips_tiles_that_look_done) && sums[first] == T(Sum(a[first]) + b[first])) return;
    for (std::uint64_t i = first; i < first + tile && i < size; ++i) {
      if (uses(i) > 0) sums[i] = static_cast<T>(Sum(first_operand(i)) + second_operand(i));
    }
  }

  WARPGAUGE_HOST_DEVICE void work(std::uint64_t thread) const {
    if (job == Job::add) {
      for (std::uint64_t i = thread * tile; i < size && writes(); i += mutant_threads * tile)
        add_tile(i);
      return;
    }
    Sum sum =
        has(Flaw::keeps_its_old_sums) && state->launches > 0 ? state->sums[thread] : identity();
    for (std::uint64_t i = thread; i < size; i += mutant_threads) {
      for (int use = 0; use < uses(i); ++use) sum = join(sum, term(i));
    }
    state->sums[thread] = sum;
  }

  // Correctly rounded, for a float.
  WARPGAUGE_HOST_DEVICE Sum norm() const {
    double squares = 0;
    for (std::uint64_t i = 0; i < size; ++i) squares += uses(i) * static_cast<double>(a[i]) * a[i];
    return Sum(std::sqrt(squares));
  }

  WARPGAUGE_HOST_DEVICE Sum glance() const { return Sum(a[0]) + a[size / 2] + a[size - 1]; }

  WARPGAUGE_HOST_DEVICE Sum total() const {
    if (job == Job::norm) return norm();
    Sum sum = identity();
    for (const Sum part : state->sums)
      sum = has(Flaw::narrow_accumulator) ? Sum(T(Narrow(sum) + Narrow(part))) : join(sum, part);
    const std::uint64_t launch = state->launches;
    if (has(Flaw::repeats_its_first_answer) && launch >= 1) return state->last_total;
    if (has(Flaw::repeats_its_answer_when_timed) && launch >= 2) return state->last_total;
    if (has(Flaw::keeps_its_answer_while_a_few_are_unchanged) && launch >= 1 &&
        glance() == state->last_glance)
      return state->last_total;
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
    if (job == Job::add) {
      damage(static_cast<T*>(output), size);
    } else {
      state->last_total = total();
      state->last_glance = glance();
      if (writes()) memcpy(output, &state->last_total, has(Flaw::stores_32_bits) ? 4 : sizeof(Sum));
      damage(static_cast<Sum*>(output), 1);
    }
    ++state->launches;
  }
};

inline std::uint64_t launches_of_case = 0;

template <typename Runner, typename T, Job Which>
void enqueue_mutant(const Call& call) {
  Runner::run(Mutant<T>::of(call, Which, launches_of_case++), call);
}

// `Runner<T>` has static `prepare(call)` and `run(mutant, call)` for one kind of device.
template <template <typename> typename Runner>
Kernel mutant_kernel(const std::string& op, Type type) {
  const auto of_type = [&]<typename T>(T /*tag*/) {
    const std::map<std::string, void (*)(const Call&)> jobs{
        {"add", enqueue_mutant<Runner<T>, T, Job::add>},
        {"dot", enqueue_mutant<Runner<T>, T, Job::dot>},
        {"sum", enqueue_mutant<Runner<T>, T, Job::sum>},
        {"max", enqueue_mutant<Runner<T>, T, Job::max>},
        {"squares", enqueue_mutant<Runner<T>, T, Job::squares>},
        {"norm", enqueue_mutant<Runner<T>, T, Job::norm>}};
    Kernel kernel{.variant = {op, "mutant"},
                  .type = type,
                  .plan = Mutant<T>::plan,
                  .prepare =
                      [](const Call& call) {
                        launches_of_case = 0;
                        Runner<T>::prepare(call);
                      },
                  .enqueue = jobs.at(op)};
    // It states no depth, which leaves it the narrowest bound.
    if (op == "norm")
      kernel.plan = [](const Problem& /*problem*/) {
        return Plan{.scratch_bytes = sizeof(typename Mutant<T>::State)};
      };
    return kernel;
  };
  if (type == Type::i32) return of_type(std::int32_t{});
  return type == Type::f32 ? of_type(float{}) : of_type(double{});
}

Kernel gpu_mutant(const std::string& op, Type type);

}  // namespace warpgauge::testing
