#include "tryout/source/guess.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/input/pattern.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

using Kind = Parameter::Kind;

// "vec add kernel", from vecAdd_kernel2.
std::string name_words(const FoundKernel& kernel) {
  return lowercase(join(mapped(matches("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", kernel.base_name),
                               [](const Match& word) { return word[0]; }),
                        " "));
}

// Any other word, as in prefixSum or addSquares, may change the meaning.
bool name_says_it_all(const FoundKernel& kernel, const std::string& operation) {
  const std::string words = name_words(kernel);
  const char* const own = operation == "add"   ? R"(\b(v|vec|vector)?(add|addition|sum)\b)"
                          : operation == "sum" ? R"(\b(sum|summation|total|reduce|reduction)\b)"
                                               : R"(\b(dot|dotprod|dotproduct|inner|scalar)\b)";
  constexpr const char* all_known =
      R"((?x)^(?: \b(?: (?:v|vec|vector)?add | addition | sum | summation | total | reduce | reduction
         | dot | dotprod | dotproduct | inner | scalar | prod | product | triple | three | two | vecs?
         | vectors? | arrays? | ints? | floats? | doubles? | kernel | gpu | cuda | device | on | my | v
         | f | k | parallel | simple | naive | basic | shared | smem | mem | global | block | warp
         | shuffle | shfl | atomic | tree | pairwise | in | place | inplace | grid | stride | of
         | interleaved | sequential | neighbored | unrolled | dynamic )\b \ ? )+$)";
  return has_match(own, words) && has_match(all_known, words);
}

// It compares values, and adds no floats. Any kernel adds integers, for its indices.
bool picks_one(const FoundKernel& kernel) {
  return name_words(kernel).find("sum") == std::string::npos &&
         has_match(R"(\b(max|min)\.|setp\.\w+\.f|atom\S*\.(max|min|cas))", kernel.entry.body) &&
         !has_match(R"(\badd\.(rn\.)?b?f|\bfma\.|atom\S*\.add)", kernel.entry.body);
}

bool is_named_as_a_count(const Parameter& parameter) {
  return has_match(R"((?i)^`([a-z]_)?n(_\w+)?`$|size|len|count|num|elem|total|dim)",
                   parameter.name) &&
         !has_match(R"((?i)block|thread|grid|byte|stride|step|chunk|per)", parameter.name);
}

// Behind a pointer it needs a vector to count: *c = *a + *b has none.
bool is_count(const Parameter& each, const Behaviour& code) {
  if (!each.type || !is_integer(*each.type)) return false;
  if (each.kind == Kind::value) return true;
  if (each.access.changes() || each.access.indexed || each.access.unclear) return false;
  return (each.access.read && std::ranges::any_of(code.accesses, &Access::indexed)) ||
         each.kind == Kind::reference || is_named_as_a_count(each);
}

// Why no binding fits.
struct Misfit {
  std::string reason;
};

class Guesser {
 public:
  Guesser(const FoundKernel& kernel, std::string operation)
      : kernel_(kernel), stated_(std::move(operation)) {
    binding_.symbol = kernel.entry.symbol;
    binding_.has_dynamic_shared = kernel.entry.has_dynamic_shared;
    binding_.is_cooperative = kernel.behaviour.syncs_grid;
  }

  Guess guess() && {
    for (const Parameter& each : kernel_.parameters) binding_.arguments.push_back(role_of(each));
    find_count();
    find_result();
    find_operation();
    find_types();
    describe();
    suspect();
    guess_.binding = binding_;
    return std::move(guess_);
  }

 private:
  [[nodiscard]] std::vector<std::size_t> where(const auto& holds) const {
    std::vector<std::size_t> places;
    for (std::size_t at = 0; at < binding_.arguments.size(); ++at) {
      if (holds(binding_.arguments[at], kernel_.parameters[at].access)) places.push_back(at);
    }
    return places;
  }

  [[nodiscard]] std::vector<std::size_t> inputs() const {
    return where([](Passed passed, const Access&) { return is_input(passed); });
  }

  [[nodiscard]] const Parameter& result() const {
    return kernel_.parameters[binding_.result_argument];
  }

  void doubt(Doubt kind, std::string reason) {
    guess_.doubts.try_emplace(kind, capitalized(std::move(reason)));
  }

  [[nodiscard]] Passed role_of(const Parameter& each) const {
    if (is_count(each, kernel_.behaviour))
      return each.kind == Kind::value ? Passed::count : Passed::count_in_memory;
    if (each.kind == Kind::value || !each.type)
      throw Misfit{fmt::format("Add, sum and dot have no use for {}, of type {}.", each.name,
                               each.type_name)};
    if (each.access.unclear) throw Misfit{fmt::format("It is unclear how it uses {}.", each.name)};
    if (!each.access.changes()) return Passed::input;
    const bool reads_a_vector =
        each.access.read && !each.access.written_first && each.access.indexed &&
        (each.access.read_by_thread || each.access.in_loop || !each.access.by_block ||
         !has_match("(?i)out|res|part|sum", each.name));
    return reads_a_vector ? Passed::input_copy : Passed::scratch;
  }

  void find_count() {
    const auto counts = where([](Passed passed, const Access&) { return passed >= Passed::count; });
    if (counts.empty()) return;
    const Parameter& count = kernel_.parameters[counts[0]];
    if (counts.size() > 1) {
      throw Misfit{fmt::format("It has two numbers, {} and {}, where one count is expected.",
                               count.name, kernel_.parameters[counts[1]].name)};
    }
    if (count.type == Type::i32)
      binding_.largest_count = count.is_unsigned ? UINT32_MAX : INT32_MAX;
    if (!is_named_as_a_count(count) || kernel_.behaviour.scaled.contains(counts[0]))
      doubt(
          count.name.starts_with('`') ? Doubt::count : Doubt::parameters,  // unnamed, and so unused
          fmt::format("{} may not be the number of elements.", count.name));
  }

  [[nodiscard]] bool is_vector(const Access& access) const {
    const Behaviour& code = kernel_.behaviour;
    return access.by_thread || (access.in_loop && !code.cooperates) ||
           (access.by_block && !code.uses_thread);
  }

  // The best place for a result is a total; then a vector of its own; then an input.
  void find_result() {
    auto found = where([&](Passed passed, const Access& access) {
      return passed == Passed::scratch && !is_vector(access);
    });
    // Of several, those that it reads again hold partial sums.
    const auto unread = where([&](Passed passed, const Access& access) {
      return passed == Passed::scratch && !is_vector(access) && !access.read;
    });
    if (unread.size() == 1) found = unread;
    for (const Passed kind : {Passed::scratch, Passed::input_copy}) {
      if (found.empty())
        found = where([&](Passed passed, const Access&) { return passed == kind; });
    }
    if (found.empty()) throw Misfit{"It writes through none of its parameters."};
    if (found.size() > 1) {
      throw Misfit{fmt::format("Either {} or {} could hold the result.",
                               kernel_.parameters[found[0]].name,
                               kernel_.parameters[found[1]].name)};
    }
    binding_.result_argument = found[0];
  }

  void find_operation() {
    const std::size_t count = inputs().size();
    const Access& access = result().access;
    const bool named_dot = has_match(R"(dot|inner|scalar prod)", name_words(kernel_));
    const bool adds =
        count == 2 &&
        (stated_.empty() ? !named_dot && (is_vector(access) ||
                                          name_words(kernel_).find("add") != std::string::npos)
                         : stated_ == "add");
    if (count == 0 || count > 3)
      throw Misfit{fmt::format("It reads {}; add, sum and dot read one to three.",
                               count_of(count, "vector"))};
    binding_.operation = adds ? "add" : plain_operations[count];
    if (!stated_.empty() && stated_ != binding_.operation)
      throw Misfit{
          fmt::format("It reads {}, which does not fit {}.", count_of(count, "vector"), stated_)};
    const bool compares = stated_.empty() && picks_one(kernel_);
    if (compares && !is_integer(kernel_.parameters[inputs().front()].type.value()))
      throw Misfit{
          "It compares values and adds none, as a maximum does. That is out of scope for a plain "
          "kernel, but an operation of your own can check it."};
    if (compares || (stated_.empty() && !name_says_it_all(kernel_, binding_.operation)))
      doubt(Doubt::name,
            fmt::format("Its name does not say what it computes. If that is {0}, add --op {0}.",
                        binding_.operation));
    Passed& passed = binding_.arguments[binding_.result_argument];
    if (adds) {
      passed = passed == Passed::input_copy ? Passed::input_in_output : Passed::output;
    } else {
      find_total(passed, access);
    }
  }

  void find_total(Passed& passed, const Access& access) {
    const bool cooperates = kernel_.behaviour.cooperates;
    if (passed == Passed::input_copy || (is_vector(access) && access.read && cooperates)) {
      binding_.leaves = Leaves::first_element;
      if (!cooperates && kernel_.behaviour.uses_thread)
        doubt(
            Doubt::single_step,
            "Its threads never wait for each other, so it may be one step of a loop on the host.");
      return;
    }
    binding_.accumulates = access.atomic || (access.read && !access.written_first);
    if (is_vector(access)) {
      binding_.leaves = Leaves::terms;
    } else if (access.by_block) {
      binding_.leaves = Leaves::block_sums;
      if (access.read)
        doubt(Doubt::result,
              fmt::format("It reads {} too, so that may hold more than partial sums.",
                          result().name));
    } else {
      passed = Passed::output;
    }
  }

  void find_types() {
    const Parameter& first = kernel_.parameters[inputs().front()];
    const Type type = binding_.type = first.type.value();
    const Type total = binding_.result_type = result().type.value();
    for (const std::size_t at : inputs()) {
      if (kernel_.parameters[at].type != type) throw Misfit{"Its vectors are of different types."};
    }
    if (type == Type::i64)
      throw Misfit{fmt::format("There are no inputs of type {}.", first.type_name)};
    const bool widens = is_integer(type) == is_integer(total) &&
                        size_bytes(total) >= std::max<std::size_t>(4, size_bytes(type)) &&
                        !(first.is_unsigned && total == Type::i64);
    if (binding_.operation == "add" ? total != type : !widens)
      throw Misfit{fmt::format("A result of type {} from {} cannot be checked.", result().type_name,
                               first.type_name)};
  }

  void describe() {
    const std::string& out = result().name;
    const auto names =
        mapped(inputs(), [&](std::size_t at) { return kernel_.parameters[at].name; });
    std::vector<std::string>& lines = guess_.assumptions;
    lines.push_back(fmt::format("It computes the {} of {}, in {}.",
                                binding_.operation == "add" ? "elementwise sum"
                                : names.size() == 1         ? "sum"
                                                            : "dot product",
                                names.size() == 3
                                    ? fmt::format("{}, {} and {}", names[0], names[1], names[2])
                                    : join(names, " and "),
                                name_of(binding_.type)));
    const std::array leaves{
        fmt::format("The result goes to {}{}.", out,
                    binding_.accumulates ? ", which is zeroed first" : ""),
        fmt::format("{} gets one partial sum for each block. Adding those up is timed too.", out),
        fmt::format("{} gets values that are still to be added up. That is timed too.", out),
        fmt::format("The total ends up in the first element of {}.", out)};
    lines.push_back(leaves.at(static_cast<std::size_t>(binding_.leaves)));
    for (std::size_t at = 0; at < binding_.arguments.size(); ++at) {
      const std::string& name = kernel_.parameters[at].name;
      const Passed passed = binding_.arguments[at];
      if (passed == Passed::count) lines.push_back(name + " is the number of elements.");
      if (passed == Passed::count_in_memory)
        lines.push_back(name + " is the number of elements, and is kept in the GPU's memory.");
      if (passed == Passed::input_copy || passed == Passed::input_in_output)
        lines.push_back(name + " is overwritten, so it is restored before each launch, untimed.");
      if (passed == Passed::scratch && at != binding_.result_argument)
        lines.push_back(name + " is scratch.");
    }
    if (binding_.operation != "add" && binding_.result_type == Type::i32)
      lines.emplace_back("The total has 32 bits, and may wrap.");
    if (binding_.has_dynamic_shared)
      lines.emplace_back("It gets at least 16 bytes of dynamic shared memory a thread.");
    std::ranges::transform(lines, lines.begin(), capitalized);
  }

  void suspect() {
    const Behaviour& code = kernel_.behaviour;
    const Access& access = result().access;
    std::vector<std::string>& lines = guess_.suspicions;
    for (const std::size_t at : inputs()) {
      if (kernel_.parameters[at].access.read) continue;
      lines.push_back(fmt::format("It never reads {}.", kernel_.parameters[at].name));
      if (stated_.empty())
        doubt(Doubt::parameters, fmt::format("It never uses {0}. If it computes {1}, add --op {1}.",
                                             kernel_.parameters[at].name, binding_.operation));
    }
    const bool is_one_place =
        binding_.operation != "add" && binding_.leaves == Leaves::output && !access.atomic;
    guess_.loses_updates =
        is_one_place && binding_.accumulates && access.stores_own_value && !code.cooperates;
    if (guess_.loses_updates) guess_.doubts.erase(Doubt::name);
    if (is_one_place && binding_.accumulates && (code.uses_thread || code.uses_block)) {
      lines.push_back(
          fmt::format("It adds to {} without atomicAdd, so threads overwrite each other's sums.",
                      result().name));
    } else if (is_one_place && code.uses_block) {
      lines.push_back(fmt::format(
          "Every block stores to the same place in {}. Use atomicAdd, or a place for each block.",
          result().name));
    }
    if (code.uses_shared && !code.has_barrier)
      lines.emplace_back("It uses shared memory without __syncthreads().");
    if (binding_.leaves == Leaves::first_element && code.uses_block && code.has_barrier)
      lines.emplace_back("__syncthreads() waits only for the threads of one block.");
  }

  const FoundKernel& kernel_;
  std::string stated_;
  Binding binding_;
  Guess guess_;
};

}  // namespace

Guess guess_binding(const FoundKernel& kernel, const std::string& operation) {
  try {
    return Guesser(kernel, operation).guess();
  } catch (const Misfit& misfit) {
    return {.doubts = {{Doubt::parameters, misfit.reason}}};
  }
}

bool is_named_for_an_operation(const FoundKernel& kernel) {
  return has_match("add|sum|reduc|dot|total", name_words(kernel));
}

}  // namespace warpgauge
