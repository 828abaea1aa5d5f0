#include "worker/reference/probes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "base/mapped.hpp"
#include "base/text.hpp"
#include "worker/reference/values.hpp"

namespace warpgauge {
namespace {

// One in each of `count` equal parts of the vector.
Places spread_places(std::uint64_t size, unsigned count, Random& random) {
  Places places{static_cast<unsigned>(std::min<std::uint64_t>(count, size))};
  const std::uint64_t part = size / places.count;
  for (unsigned index = 0; index < places.count; ++index)
    places.at[index] = index * part + random.below(part);
  return places;
}

// The edges of the usual tiles, from both ends, and a place in every twentieth of the vector, with
// every remainder modulo 20.
std::set<std::uint64_t> inner_places(std::uint64_t size, Random& random) {
  constexpr std::uint64_t parts = 20;
  std::set<std::uint64_t> places;
  for (const std::uint64_t tile : {4, 32, 256, 1024, 4096}) {
    places.insert({tile - 1, tile, size / tile * tile - 1, size / tile * tile});
  }
  for (std::uint64_t part = 0; part < parts; ++part) {
    places.insert((part * size + random.below(size)) / parts / parts * parts + part);
  }
  std::erase_if(places, [&](std::uint64_t place) { return place >= size; });
  return places;
}

// The bits of 4/3 alternate, so rounding it to any narrower type changes it.
double full_value(Type type) { return is_integer(type) ? 3 : 4.0 / 3; }

Probe planted_in(Workload workload, std::uint64_t depth, double background, const Places& places,
                 const std::array<double, max_inputs>& values) {
  workload.pattern = Pattern::constant;
  workload.background = background;
  workload.planted = places;
  workload.planted_values = values;
  const std::array<double, max_inputs> plain{background, background, background, background};
  const bool adds_zeros =
      workload.operation->form == Form::sum && workload.operation->term(plain.data()) == 0;
  return {workload, adds_zeros ? places.count : depth};
}

// The inputs differ, so that a term such as x - y is not zero.
Probe planted_in(const Workload& like, std::uint64_t depth, double background, const Places& places,
                 double value) {
  return planted_in(like, depth, background, places, {value, 2 * value, 4 * value, 8 * value});
}

bool fits(Type type, Exact value) {
  if (is_integer(type)) return std::fabs(value) < std::exp2l(traits_of(type).precision_bits);
  return std::isfinite(value_of(type, bits_of(type, value)));
}

// Whether a kernel that missed what is planted would be outside the bound.
bool decides(Probe probe) {
  const Expected with = compute_expected(probe.workload);
  const double bound = error_bound(probe.workload, with, probe.depth);
  probe.workload.planted = {};
  return fits(accumulator_type(probe.workload.type), with.value()) &&
         std::fabs(with.value() - compute_expected(probe.workload).value()) > 2 * bound;
}

// One element decides, at each place in turn. The backgrounds of one sign show a fold that starts
// from 0; they are kept from an operation that rounds, whose errors they would all push one way.
std::vector<Probe> single_probes(const Workload& like, std::uint64_t depth, Random& random) {
  const double value = full_value(like.type);
  const bool is_exact = like.operation->form == Form::fold && like.operation->roundings == 0;
  std::vector<Probe> kinds;
  for (const double background : {0, 5, -5, 1}) {
    if (background != 0 && !is_exact && !kinds.empty()) break;
    for (const double planted : {value, -value}) {
      const Probe probe = planted_in(like, depth, background, {1, {0}}, planted);
      if (decides(probe)) kinds.push_back(probe);
    }
  }
  std::vector<Probe> probes;
  const auto add = [&](const Probe& kind, std::uint64_t place) {
    probes.emplace_back(kind).workload.planted.at[0] = place;
  };
  for (const Probe& kind : kinds) {
    add(kind, 0);
    add(kind, like.size - 1);
  }
  for (const std::uint64_t place : inner_places(like.size, random)) {
    if (!kinds.empty()) add(kinds[probes.size() % kinds.size()], place);
  }
  return probes;
}

// A fold that keeps NaN from one side only, as std::max does, has no one right answer.
bool is_defined(const Workload& workload) {
  const Operation& operation = *workload.operation;
  const Exact term = operation.term(workload.planted_values.data());
  if (is_integer(workload.type)) {
    return fits(result_type(operation.form, workload.type),
                operation.form == Form::elementwise ? term : compute_expected(workload).value());
  }
  if (operation.form != Form::fold || !std::isnan(term)) return true;
  return std::isnan(operation.combine(term, 1)) == std::isnan(operation.combine(1, term));
}

}  // namespace

std::vector<Probe> reduction_probes(const Workload& like, std::uint64_t depth) {
  const Operation& operation = *like.operation;
  Random random(like.seed);
  std::vector<Probe> probes;
  if (operation.form == Form::fold || !operation.sums_integers_exactly)
    probes = single_probes(like, depth, random);
  if (operation.form == Form::fold) return probes;

  // The second differs from the first in a few elements only, and in its total.
  for (const unsigned count : {Places::most, Places::most - 1}) {
    const double value = full_value(like.type) * (count == Places::most ? 1 : -1);
    const Probe probe = planted_in(like, depth, 0, spread_places(like.size, count, random), value);
    if (decides(probe)) probes.push_back(probe);
  }
  // Whole terms add without rounding while their total is small, so every element counts.
  const std::array<double, max_inputs> ones{1, 1, 1, 1};
  const Exact term = operation.term(ones.data());
  const Exact room = std::exp2l(traits_of(accumulator_type(like.type)).precision_bits);
  if (!operation.sums_integers_exactly && term == std::trunc(term) &&
      std::fabs(term) * like.size <= room) {
    probes.push_back({planted_in(like, depth, 1, {}, ones).workload, 1});
  }
  return probes;
}

Workload with_few_changed(Workload like, std::uint64_t seed) {
  Random random(seed);
  like.planted = spread_places(like.size, Places::most, random);
  like.planted_values = {2, 3, 4, 5};  // no exact input holds one of these
  return like;
}

std::vector<Probe> value_probes(const Workload& like, std::uint64_t depth,
                                const std::vector<double>& values) {
  std::vector<Probe> probes;
  for (const double value : values) {
    // Beside 0 it shows in a sum, and beside 1 in a product. A kernel's tail has code of its own.
    for (const double other : {0, 1}) {
      for (const std::uint64_t place : {like.size / 3, like.size - 1}) {
        const Probe probe =
            planted_in(like, depth, like.background, {1, {place}}, {value, other, other, other});
        if (is_defined(probe.workload)) probes.push_back(probe);
      }
    }
  }
  return probes;
}

std::vector<double> subnormal_values(Type type) {
  if (is_integer(type)) return {};
  const auto value = value_of<double>(type, 1ULL << (traits_of(type).precision_bits - 2));
  return {value, -value};
}

std::vector<double> large_values(Type type, int factors) {
  const auto top_exponent = [](Type of) { return (1 << (traits_of(of).exponent_bits - 1)) - 2; };
  const double value =
      is_integer(type)
          ? std::exp2(traits_of(type).precision_bits) - 2
          : std::exp2(std::min(top_exponent(type), top_exponent(accumulator_type(type)) / factors));
  return {value, -value};
}

std::string describe(const Probe& probe) {
  const Workload& workload = probe.workload;
  const std::string text = fmt::format("Input of {:g}s", workload.background);
  if (workload.planted.count == 0) return text;
  const auto digits = [](std::uint64_t place) { return std::to_string(place); };
  return fmt::format(
      "{}, but {:.4g} at index {}", text, workload.planted_values[0],
      join(mapped(std::span(workload.planted.at, workload.planted.count), digits), ", "));
}

}  // namespace warpgauge
