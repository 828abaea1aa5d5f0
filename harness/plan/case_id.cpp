#include "plan/case_id.hpp"

#include <fmt/format.h>

#include <charconv>
#include <vector>

#include "base/mapped.hpp"
#include "base/text.hpp"

namespace warpgauge {

std::string block_name(std::uint64_t block) {
  return block == automatic ? "auto" : std::to_string(block);
}

std::string axes_text(const Axes& axes, std::string_view separator) {
  return join(
      mapped(axes, [](const auto& axis) { return fmt::format("{}={}", axis.first, axis.second); }),
      separator);
}

std::string problem_name(const CaseId& id) {
  return id.axes.empty() ? id.op : id.op + " " + axes_text(id.axes);
}

std::optional<MatrixShape> shape_of(const CaseId& id) {
  const std::uint64_t cols =
      id.axes.size() == 1 && id.axes[0].first == "cols" ? id.axes[0].second : 0;
  if (cols == 0 || id.size % cols != 0) return std::nullopt;
  return MatrixShape{id.size / cols, cols};
}

std::string shape_text(const MatrixShape& shape) {
  return fmt::format("{}×{}", shape.rows, shape.cols);
}

std::string size_text(const CaseId& id) {
  const std::optional<MatrixShape> shape = shape_of(id);
  return shape ? shape_text(*shape) : format_size(id.size);
}

std::string operation_text(const CaseId& id) { return shape_of(id) ? id.op : problem_name(id); }

std::string case_name(const CaseId& id) {
  std::string name =
      fmt::format("{}/{}/{}/n={}{}{}/block={}", id.op, id.variant, name_of(id.type), id.size,
                  id.axes.empty() ? "" : "/", axes_text(id.axes, "/"), block_name(id.block));
  if (id.grid != automatic) name += fmt::format("/grid={}", id.grid);
  if (id.items != automatic) name += fmt::format("/items={}", id.items);
  return fmt::format("{}/{}", name, name_of(id.cache));
}

std::optional<CaseId> parse_case_name(std::string_view name) {
  const std::vector<std::string> parts = split(name, '/');
  if (parts.size() < 6) return std::nullopt;
  const std::optional<Type> type = from_name<Type>(parts[2]);
  const std::optional<Cache> cache = from_name<Cache>(parts.back());
  if (!type || !cache) return std::nullopt;

  const auto number = [&](std::string_view key) {
    std::uint64_t value = automatic;
    for (const std::string& part : parts) {
      if (!part.starts_with(key)) continue;
      std::from_chars(part.data() + key.size(), part.data() + part.size(), value);
    }
    return value;
  };
  CaseId id{parts[0],        parts[1],         *type, number("n="), number("block="),
            number("grid="), number("items="), *cache};
  for (std::size_t at = 4; at + 1 < parts.size() && !parts[at].starts_with("block="); ++at) {
    const std::string axis = parts[at].substr(0, parts[at].find('='));
    id.axes.emplace_back(axis, number(axis + "="));
  }
  // Reading leniently and spelling the result again refuses every malformed name in one place.
  if (id.size == 0 || case_name(id) != name) return std::nullopt;
  return id;
}

}  // namespace warpgauge
