#include "worker/validate/bits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "worker/validate/checker.hpp"

namespace warpgauge {
namespace {

// Of distinct rows, by their number. Any other operation's whole result counts as one row.
using Hashes = std::vector<std::uint64_t>;

// On the rows that both have. Neither is empty.
bool agree(std::span<const std::uint64_t> one, std::span<const std::uint64_t> other) {
  const std::size_t common = std::min(one.size(), other.size());
  return std::ranges::equal(one.first(common), other.first(common));
}

class BitsRun {
 public:
  explicit BitsRun(const Trial& trial) : trial_(trial) {}

  // One process looks at everything, and the others give a hash to compare with its.
  void run(bool is_first) {
    const Hashes own = hashes(rows_).value();
    std::uint64_t hash = 0;
    for (const std::uint64_t each : own) hash = element_hash(each, hash);
    bits_.hash = fmt::format("{:016x}", hash);
    if (!is_first) return;

    for (int again = 0; again < (has_rows_ ? 3 : 15) && bits_.launches != false; ++again)
      bits_.launches = hashes(rows_) == own;
    // Atomics may arrive in one order for as long as the GPU is nearly idle.
    if (bits_.launches != false && rows_ < wanted_rows_) {
      const std::optional<Hashes> busy = hashes(wanted_rows_);
      bits_.launches = hashes(wanted_rows_) == busy;
    }
    if (bits_.launches == false) return;
    if (has_rows_ && (trial_.settings.bits || trial_.kernel.variant.batch_invariant)) {
      try_places(own);
      try_row_counts();
    }
    has_tried_promises_ = true;
    if (trial_.settings.bits) bits_.alignments = hashes(rows_, 0, unaligned_offsets) == own;
  }

  [[nodiscard]] BitStability& bits() { return bits_; }
  [[nodiscard]] bool has_tried_promises() const { return has_tried_promises_; }
  [[nodiscard]] const std::string& trying() const { return trying_; }

 private:
  // With `rows` in each launch, from distinct row `first` on. Nothing if that cannot be launched.
  std::optional<Hashes> hashes(std::uint64_t rows, std::uint64_t first = 0,
                               const Offsets& offsets = {}) {
    trial_.settings.on_reference(false);  // the time limit starts again
    trying_ = offsets.output != 0 ? "with unaligned pointers"
              : has_rows_         ? "at " + shape_text({rows, cols_})
                                  : "when it is launched again";
    Problem problem = trial_.problem;
    if (rows != rows_) problem.size = rows * cols_;
    Device& device = trial_.device;
    Plan plan;
    device.run([&] { plan = trial_.kernel.plan(problem); });
    if (!plan.refusal.empty() || !device.check_launches(plan.passes).refusal.empty())
      return std::nullopt;
    const Trial other{device, trial_.kernel,   trial_.operation,  problem,
                      plan,   trial_.settings, trial_.references, trial_.result};
    try {
      return launch_on(other, first, offsets);
    } catch (const DeviceFault& fault) {
      if (fault.status() != Status::out_of_memory || rows == rows_) throw;
      return std::nullopt;
    }
  }

  Hashes launch_on(const Trial& trial, std::uint64_t first, const Offsets& offsets) {
    const std::unique_ptr<Checker> checker = checker_for(trial);
    CaseBuffers buffers = prepared_buffers(trial, *checker, {offsets});
    const std::uint64_t rows = has_rows_ ? trial.problem.rows() : 1;
    Hashes all;
    for (std::uint64_t launch = 0; launch < most_launches_ && all.size() < wanted_rows_; ++launch) {
      buffers.load(has_rows_ ? order_sensitive_rows(trial, first + all.size())
                             : checker->random().inputs);
      if (launch == 0) let_compile(trial, buffers, /*launches=*/1);
      buffers.reset();
      trial.device.run([&] { trial.kernel.enqueue(buffers.next_call()); });
      take_returned(trial, buffers);
      std::ranges::copy(
          has_rows_ ? buffers.hashes_of_rows(rows) : Hashes{buffers.hash_of_outputs()},
          std::back_inserter(all));
      ++bits_.launch_count;
    }
    if (const std::optional<std::string> damage = buffers.find_damage())
      throw DeviceFault(Status::wrong_result, *damage);
    if (has_rows_) bits_.most_rows = std::max(bits_.most_rows, rows);
    return all;
  }

  // Every row moves up by one place, and then by many.
  void try_places(const Hashes& own) {
    bool is_same = true;
    for (const std::uint64_t rows : std::set{rows_, most_rows_}) {
      const std::optional<Hashes> before = rows == rows_ ? own : hashes(rows);
      for (const std::uint64_t shift : {std::uint64_t{1}, rows / 3 | 1U}) {
        if (!before || shift >= rows) continue;
        is_same &= agree(std::span(*before).subspan(shift), hashes(rows, shift).value_or(Hashes{}));
        bits_.places = is_same;
      }
    }
    // Rows are then compared at the same place only, which is in the first launch.
    if (!is_same) most_launches_ = 1;
  }

  void try_row_counts() {
    std::set<std::uint64_t> counts{3, 7, 33, 133, 1000, rows_, most_rows_};
    for (std::uint64_t count = 1; count < most_rows_; count *= 2) counts.insert(count);
    counts.erase(counts.upper_bound(most_rows_), counts.end());
    std::optional<Hashes> last;
    std::uint64_t last_count = 0;
    for (const std::uint64_t count : counts) {
      std::optional<Hashes> next = hashes(count);
      if (!next) continue;
      if (last) bits_.row_counts = agree(*last, *next);
      if (bits_.row_counts == false) return find_threshold(*last, last_count, count);
      last = std::move(next);
      last_count = count;
    }
  }

  void find_threshold(const Hashes& fewer, std::uint64_t same, std::uint64_t differs) {
    while (same + 1 < differs) {
      const std::uint64_t middle = (same + differs) / 2;
      const std::optional<Hashes> own = hashes(middle);
      (!own || agree(fewer, *own) ? same : differs) = middle;
    }
    bits_.differs_from_rows = differs;
  }

  // A result of 16 bits shows another order in only a few rows of a thousand, so it needs thousands
  // of rows, and a small batch many launches. A wide row shows it more often.
  [[nodiscard]] bool hides_orders() const {
    return std::ranges::none_of(shapes_of(trial_.operation, trial_.result.id->type, trial_.problem),
                                [](const ArrayShape& shape) {
                                  return shape.is_written() &&
                                         shape.buffer->length == rowwise::per_row &&
                                         size_bytes(shape.type) >= 4;
                                }) &&
           size_bytes(trial_.result.id->type) < 4;
  }

  const Trial& trial_;
  const bool has_rows_ = trial_.operation.row != nullptr;
  const std::uint64_t rows_ = has_rows_ ? trial_.problem.rows() : 1;
  const std::uint64_t cols_ = has_rows_ ? trial_.problem.cols() : 1;
  const std::uint64_t elements_ = trial_.kernel.backend == Backend::cuda ? 1U << 25U : 1U << 19U;
  const std::uint64_t wanted_rows_ =
      has_rows_ ? std::clamp<std::uint64_t>(elements_ / cols_, 8, 1U << 15U) : 1;
  // Launchers change their ways at a few hundred rows, so that many are tried where time allows.
  const std::uint64_t most_rows_ =
      std::max({rows_, 2 * wanted_rows_, std::min<std::uint64_t>(1024, 8 * elements_ / cols_)});
  std::uint64_t most_launches_ =
      hides_orders() ? std::clamp<std::uint64_t>((1U << 20U) / cols_, 8, 128) : 4;
  BitStability bits_ =
      trial_.result.bits.value_or(BitStability{});  // the trial may have seen them vary
  std::string trying_;
  bool has_tried_promises_ = false;
};

void require_promises(const Variant& variant, const BitStability& bits) {
  if (bits.launches == false && (variant.deterministic || variant.batch_invariant))
    throw TrialFailure{broken_promise("launch")};
  if (!variant.batch_invariant || (bits.places != false && bits.row_counts != false)) return;
  throw TrialFailure{fmt::format(
      "It promises to be batch-invariant, but a row's result {}. Add a row's elements in one "
      "order at every launch shape, or drop `batch_invariant`.",
      bits.places == false ? "depends on its place in the matrix"
                           : fmt::format("differs from {} rows", bits.differs_from_rows))};
}

}  // namespace

bool examine_bits(const Trial& trial) {
  const Variant& variant = trial.kernel.variant;
  const bool has_promised =
      trial.operation.row != nullptr && (variant.deterministic || variant.batch_invariant);
  if (trial.settings.edge_case != EdgeCase::none || (!trial.settings.bits && !has_promised))
    return true;

  // Workers hand on which cases have been looked at, beside the results that have passed.
  const std::string key = reference_key(*trial.result.id, variant);
  const std::uint64_t mark = std::hash<std::string>()("bits of " + trial.result.name);
  BitsRun run(trial);
  BitStability& bits = run.bits();
  const bool is_first =
      std::ranges::count(trial.references[key].random.accepted, mark, &AcceptedVector::hash) == 0;
  try {
    run.run(is_first);
  } catch (const DeviceFault& fault) {
    bits.trouble = fmt::format("It fails {}: {}", run.trying(), fault.what());
    const bool is_in_doubt =
        variant.batch_invariant ? !run.has_tried_promises() : has_promised && !bits.launches;
    if (is_in_doubt)
      throw DeviceFault(fault.status(),
                        "Its promise about its bits cannot be checked. " + bits.trouble);
  }
  require_promises(variant, bits);
  if (is_first) trial.references[key].random.accepted.push_back({mark});
  trial.result.bits = bits;
  return bits.trouble.empty();
}

}  // namespace warpgauge
