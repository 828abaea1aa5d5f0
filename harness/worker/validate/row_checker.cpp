#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "worker/reference/row_formula.hpp"
#include "worker/reference/row_inputs.hpp"
#include "worker/validate/checker.hpp"

namespace warpgauge {
namespace {

constexpr std::uint64_t planted_row_count = 4;
// Of the result. In bf16, rounding a softmax's exponent of 16 to 32 alone costs up to this much.
constexpr double near_miss = 1.0 / 16;

// A pattern for each buffer, given that of the first matrix. Inputs with a value for each row or
// column, such as weights, hold nothing special.
std::vector<FillPattern> row_patterns(const Trial& trial, std::span<const ArrayShape> shapes,
                                      const RowLayout& layout, double planted = 0,
                                      double zero = 0) {
  std::vector<FillPattern> patterns;
  for (const ArrayShape& shape : shapes) {
    const std::uint64_t key = random_at(scramble(trial.settings.seed), patterns.size());
    FillPattern& pattern =
        patterns.emplace_back(FillPattern{.type = shape.type, .key = key, .rows = layout});
    if (shape.buffer->length == rowwise::per_cell) {
      if (layout.set != RowSet::planted) continue;
      const bool fits = !is_integer(shape.type) ||
                        std::fabs(planted) < std::exp2(traits_of(shape.type).precision_bits);
      pattern.key = bits_of(shape.type, zero);
      pattern.planted_bits = bits_of(shape.type, fits ? planted : 1);
    } else if (shape.buffer->length == rowwise::per_row) {
      pattern.rows.cols = 1;
      pattern.rows.set = layout.set == RowSet::whole_numbers ? layout.set : RowSet::random;
    } else {
      pattern.rows = {layout.set == RowSet::whole_numbers     ? layout.set
                      : layout.set == RowSet::order_sensitive ? RowSet::wide_range
                                                              : RowSet::weights,
                      layout.cols};
    }
  }
  return patterns;
}

std::vector<InputData> read_ones(std::span<const ArrayShape> shapes,
                                 std::span<const FillPattern> patterns) {
  std::vector<InputData> inputs;
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    if (shapes[index].is_read()) inputs.push_back({patterns[index]});
  }
  return inputs;
}

class RowChecker final : public Checker {
 public:
  explicit RowChecker(const Trial& trial) : trial_(trial) {}

  [[nodiscard]] std::vector<BufferSpec> buffers() const override { return specs_of(shapes_); }

  Check exact() override { return ordinary("Rows of small whole numbers", RowSet::whole_numbers); }
  Check random() override { return ordinary("Random rows", RowSet::random); }

  std::vector<Check> probes() override {
    return each_of("Hard rows", RowSet::hard, hard_row_count);
  }

  std::vector<Check> planted(const std::vector<double>& values, double zero) override {
    std::vector<Check> checks;
    for (const double value : values) {
      std::ranges::move(each_of(fmt::format("Rows of {:g}s, with {:.4g} in one place", zero, value),
                                RowSet::planted, planted_row_count, value, zero),
                        std::back_inserter(checks));
    }
    return checks;
  }

 private:
  using Tables = std::vector<std::vector<Allowed>>;  // for each buffer, by distinct row and column

  struct RowInput {
    RowLayout layout;
    std::vector<FillPattern> patterns;
    Tables tables{};  // empty until they are needed
  };

  // A few hundred distinct rows, or fewer where they are wide.
  Check ordinary(const std::string& description, RowSet set) {
    const std::uint64_t distinct = 2 * std::clamp<std::uint64_t>((1U << 19U) / cols_, 4, 128);
    return each_of(description, set, std::min(distinct, rows_)).front();
  }

  // As many launches as it takes for each distinct row to have its turn.
  std::vector<Check> each_of(const std::string& description, RowSet set, std::uint64_t count,
                             double planted = 0, double zero = 0) {
    std::vector<Check> checks;
    const std::uint64_t at_once = std::min(count, rows_);
    for (std::uint64_t first = 0; first < count; first += at_once) {
      const RowLayout layout{set, cols_, rows_, at_once, std::min(first, count - at_once)};
      const auto input = std::make_shared<RowInput>(
          RowInput{layout, row_patterns(trial_, shapes_, layout, planted, zero)});
      const std::string name = fmt::format("{} {}", description, first);
      checks.push_back({description, read_ones(shapes_, input->patterns),
                        [this, input, name](const CaseBuffers& buffers) {
                          return judge_once(trial_, buffers, name,
                                            [&] { return judge(buffers, *input); });
                        }});
    }
    return checks;
  }

  [[nodiscard]] std::uint64_t width_of(const ArrayShape& shape) const {
    return shape.is_written() ? shape.count / rows_ : 0;
  }

  [[nodiscard]] Tables tables_for(const RowInput& input) const {
    const RowLayout& layout = input.layout;
    const RowJob job{trial_.operation,
                     trial_.result.id->type,
                     cols_,
                     {trial_.plan.depth, trial_.kernel.variant.correctly_rounded},
                     layout.set != RowSet::hard,
                     shapes_,
                     input.patterns};
    Tables tables;
    run_reference(trial_, [&] {
      for (const ArrayShape& shape : shapes_)
        tables.emplace_back(layout.distinct * width_of(shape));
      for_each_index(layout.distinct, [&](std::size_t row) {
        std::vector<std::span<Allowed>> outputs;
        for (std::vector<Allowed>& table : tables) {
          const std::size_t width = table.size() / layout.distinct;
          outputs.push_back(std::span(table).subspan(row * width, width));
        }
        allow_row(job, layout.first + row, outputs);
      });
    });
    return tables;
  }

  [[nodiscard]] Validation judge(const CaseBuffers& buffers, RowInput& input) const {
    Tables tables = input.tables.empty() ? tables_for(input) : std::move(input.tables);
    Validation validation;
    std::uint64_t highest = 0;
    for (std::size_t index = 0; index < shapes_.size() && validation.failure.empty(); ++index) {
      const ArrayShape& shape = shapes_[index];
      if (!shape.is_written()) continue;
      std::vector<Allowed>& table = tables[index];
      RowLayout layout = input.layout;
      layout.cols = width_of(shape);
      if (layout.set == RowSet::random) require_evidence(shape, table);
      // Masks are there for exponentials. Whether a sum keeps an infinity is an edge case.
      if (layout.set == RowSet::hard)
        std::ranges::replace_if(
            table, [](auto& each) { return std::isinf(each.value); }, Allowed{});
      const std::uint64_t rank = trial_.device.highest_rank(buffers.body(index), layout, table);
      if (rank <= highest) continue;
      highest = rank;
      validation = element_of(buffers.body(index), shape, layout, table, index_of_rank(rank));
    }
    if (input.layout.set == RowSet::random) input.tables = std::move(tables);
    return validation;
  }

  static void require_evidence(const ArrayShape& shape, std::span<const Allowed> table) {
    if (!std::ranges::all_of(table, &Allowed::is_anything)) return;
    throw DeviceFault(
        Status::unsupported,
        fmt::format("The formula gives '{}' no value on the random input, so nothing "
                    "could be checked. It may overflow the output's type, or take the "
                    "root or the logarithm of a negative number.",
                    shape.buffer->name));
  }

  [[nodiscard]] Validation element_of(const BufferRegion& output, const ArrayShape& shape,
                                      const RowLayout& layout, std::span<const Allowed> table,
                                      std::uint64_t index) const {
    const std::uint64_t distinct = layout.distinct_of(index / layout.cols);
    const Allowed& allowed = table[distinct * layout.cols + index % layout.cols];
    std::uint64_t bits = 0;
    trial_.device.copy(&bits, output.data + index * size_bytes(shape.type), size_bytes(shape.type));
    const auto got = value_of<double>(shape.type, bits);
    const Deviation deviation{index,
                              bits,
                              got,
                              allowed.value,
                              std::fabs(got - allowed.value),
                              allowed.low < allowed.high ? allowed.bound_towards(got) : 0};
    if (allowed.is_anything() || (allowed.has(got) && !std::isfinite(got))) return {};
    if (allowed.has(got)) return {.error = deviation.error, .bound = deviation.bound};

    Validation validation = failure_of(deviation, output, place_in(trial_, shape, index));
    if (layout.set == RowSet::hard) {
      validation.failure += ' ' + explain_row(hard_row(layout.first + distinct), std::isnan(got));
      validation.is_unexplained_nan = false;
    }
    if (size_bytes(shape.type) == 2 && !validation.is_unwritten &&
        deviation.error < near_miss * std::fabs(allowed.value)) {
      validation.failure += fmt::format(
          " So small an error can come from a step that is computed in {}, where f32 is needed.",
          name_of(shape.type));
    }
    return validation;
  }

  const Trial& trial_;
  const std::uint64_t rows_ = trial_.problem.rows();
  const std::uint64_t cols_ = trial_.problem.cols();
  const std::vector<ArrayShape> shapes_ =
      shapes_of(trial_.operation, trial_.result.id->type, trial_.problem);
};

}  // namespace

std::unique_ptr<Checker> row_checker(const Trial& trial) {
  return std::make_unique<RowChecker>(trial);
}

std::vector<InputData> order_sensitive_rows(const Trial& trial, std::uint64_t first) {
  const Problem& problem = trial.problem;
  const auto shapes = shapes_of(trial.operation, trial.result.id->type, problem);
  const RowLayout layout{RowSet::order_sensitive, problem.cols(), problem.rows(), problem.rows(),
                         first};
  return read_ones(shapes, row_patterns(trial, shapes, layout));
}

}  // namespace warpgauge
