#include "tryout/source/found_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <map>

#include "base/input/pattern.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

std::vector<std::string> words_of(const std::string& text) {
  return mapped(matches(R"(\b(?!(?:const|volatile|std|__restrict__|__restrict)\b)[A-Za-z_]\w*)",
                        text.substr(0, text.find_first_of("[="))),
                [](const Match& match) { return match[0]; });
}

// From a type alone, as in "unsigned long const&".
Parameter parameter_of(const std::string& type, std::vector<std::string> words) {
  static const std::map<std::string, Type> types{
      {"float", Type::f32},     {"double", Type::f64},   {"__half", Type::f16},
      {"half", Type::f16},      {"", Type::i32},         {"__nv_bfloat16", Type::bf16},
      {"int32_t", Type::i32},   {"uint32_t", Type::i32}, {"long", Type::i64},
      {"long long", Type::i64}, {"int64_t", Type::i64},  {"uint64_t", Type::i64},
      {"size_t", Type::i64}};
  Parameter parameter{.type_name = join(words, " ")};
  parameter.is_unsigned = has_match(R"(unsigned|^uint|size_t)", parameter.type_name);
  std::erase_if(words, [](const std::string& word) { return word == "unsigned" || word == "int"; });
  const std::size_t depth = matches(R"([*&\[])", type).size();
  if (const auto known = types.find(join(words, " ")); known != types.end() && depth <= 1)
    parameter.type = known->second;
  if (depth > 0) {
    parameter.kind =
        type.find('&') == std::string::npos ? Parameter::Kind::pointer : Parameter::Kind::reference;
  }
  return parameter;
}

// The types come from the symbol, which has seen through typedefs, unless it is extern "C".
std::vector<Parameter> parameters_of(const std::vector<std::string>& types,
                                     const Declaration* declared, std::size_t count) {
  std::vector<Parameter> parameters(count);
  for (std::size_t at = 0; at < count; ++at) {
    const std::string written = declared != nullptr ? declared->parameters[at] : "?";
    std::vector<std::string> words = words_of(written);
    const std::string name = words.size() > 1 ? words.back() : "";
    if (!name.empty()) words.pop_back();
    if (types.size() == count) {
      parameters[at] = parameter_of(types[at], words_of(types[at]));
    } else if (declared != nullptr) {
      parameters[at] = parameter_of(written, words);
    }
    parameters[at].name = name.empty() ? fmt::format("parameter {}", at + 1) : '`' + name + '`';
  }
  return parameters;
}

void read_resources(const std::string& log, FoundKernel& kernel) {
  for (const Match& usage :
       matches(R"(entry function '([^']+)'[\s\S]*?Used (\d+) registers(?:.*?(\d+) bytes smem)?)",
               log)) {
    if (usage[1] != kernel.entry.symbol) continue;
    kernel.registers = std::stoull(usage[2]);
    kernel.static_shared_bytes = usage[3].empty() ? 0 : std::stoull(usage[3]);
  }
}

}  // namespace

bool FoundKernel::is_fault(const std::string& finding) const {
  if (!finding.starts_with("Warning: Race "))
    return has_match("^(Invalid |Error: Race |Uninitialized )", finding);
  return std::ranges::any_of(matches(R"(\w+(?=[(<+]))", finding),
                             [&](const Match& word) { return word[0] == base_name; }) &&
         !has_match(R"(\.volatile\b|bar\.warp|\bcall\b)", entry.body);
}

std::vector<FoundKernel> find_kernels(const SourceFile& source, const std::string& ptx,
                                      const std::string& log) {
  std::vector<FoundKernel> kernels;
  for (const Entry& entry : entries_of(ptx)) {
    const std::string plain =
        entry.symbol.starts_with("_Z") ? boost::core::demangle(entry.symbol.c_str()) : entry.symbol;
    if (has_match(R"(^(void )?(cub|thrust|cuda)::)", plain)) continue;
    const std::vector<Match> parts = matches(
        R"(^(?:void )?(?:\w+::|\(anonymous namespace\)::)*((\w+)(?:<.*>)?)(?:\((.*)\))?$)", plain);
    const Match part = parts.empty() ? Match{"", plain, plain, ""} : parts[0];
    FoundKernel& kernel = kernels.emplace_back(FoundKernel{part[1], part[2], entry});
    const std::size_t count = entry.parameter_bytes.size();
    const auto declared = std::ranges::find_if(source.kernels, [&](const Declaration& each) {
      return each.name == kernel.base_name && each.parameters.size() == count;
    });
    kernel.parameters = parameters_of(
        split_list(part[3]), declared == source.kernels.end() ? nullptr : &*declared, count);
    kernel.behaviour = behaviour_of(entry, mapped(kernel.parameters, [](const Parameter& each) {
                                      return each.kind != Parameter::Kind::value;
                                    }));
    for (std::size_t at = 0; at < count; ++at)
      kernel.parameters[at].access = kernel.behaviour.accesses[at];
    read_resources(log, kernel);
  }
  // In the order of the source; the compiler's is another.
  std::ranges::stable_sort(kernels, {}, [&](const FoundKernel& kernel) {
    return std::ranges::find(source.kernels, kernel.base_name, &Declaration::name);
  });
  return kernels;
}

}  // namespace warpgauge
