#include "tryout/source/ptx.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "base/input/pattern.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

// What a register's value may come from: a bit for each pointer parameter, and these.
using Origin = std::uint64_t;
constexpr Origin thread = 1ULL << 63U;
constexpr Origin block_origin = 1ULL << 62U;
constexpr Origin offset = 1ULL << 61U;
constexpr Origin loop = 1ULL << 60U;
constexpr Origin pointers = loop - 1;

struct Instruction {
  std::string operation;  // "ld.global.f32"
  std::string operands;
  std::vector<std::string> targets;
  std::vector<std::string> sources;
  std::string address;  // between the brackets

  [[nodiscard]] bool is(std::string_view family) const {
    return (operation + '.').starts_with(std::string(family) + '.');
  }
};

std::vector<std::string> registers_in(std::string_view text) {
  return mapped(matches(R"(%[\w.]+)", text), [](const Match& match) { return match[0]; });
}

std::vector<Instruction> instructions_of(const std::string& body) {
  std::vector<Instruction> all;
  for (const Match& match :
       matches(R"((?m)(?:^|(?<=;))[\s{]*(?:@!?%?\w+\s+)?([a-z][\w.:]*)\s+([^;]*);)", body)) {
    Instruction& next = all.emplace_back(Instruction{match[1], match[2]});
    const std::string first = matches(R"(^(?:\{[^}]*\}|[^,]*))", match[2] + ' ').at(0)[0];
    const bool has_target = !first.starts_with('[');
    if (has_target) next.targets = registers_in(first);
    next.sources = registers_in(
        match[2].substr(has_target ? std::min(first.size(), match[2].size()) : first.size()));
    for (const Match& address : matches(R"(\[([^\]]*)\])", match[2])) next.address = address[1];
  }
  return all;
}

class Flow {
 public:
  Flow(const Entry& entry, const std::vector<bool>& is_pointer)
      : code_(instructions_of(entry.body)) {
    origins_ = {{"%tid.x", thread},        {"%tid.y", thread},         {"%tid.z", thread},
                {"%laneid", thread},       {"%ctaid.x", block_origin}, {"%ctaid.y", block_origin},
                {"%ctaid.z", block_origin}};
    for (std::size_t at = 0; at < std::min<std::size_t>(is_pointer.size(), 60); ++at) {
      if (is_pointer[at]) origins_[entry.symbol + "_param_" + std::to_string(at)] = 1ULL << at;
    }
    // The order of the code is ignored, so this goes on until nothing more is learnt.
    for (bool grew = true; grew;) {
      grew = false;
      for (const Instruction& each : code_) {
        const Origin origin = result_of(each);
        for (const std::string& target : each.targets) {
          grew |= (origins_[target] | origin) != origins_[target];
          origins_[target] |= origin;
        }
      }
    }
  }

  [[nodiscard]] const std::vector<Instruction>& code() const { return code_; }

  [[nodiscard]] Origin of(const std::vector<std::string>& names) const {
    Origin origin = 0;
    for (const std::string& name : names) {
      if (const auto found = origins_.find(name); found != origins_.end()) origin |= found->second;
    }
    return origin;
  }

 private:
  [[nodiscard]] Origin result_of(const Instruction& each) const {
    if (each.is("ld.param")) return of({each.address});
    const Origin origin = of(each.sources);
    if (!each.address.empty() || each.is("setp")) return origin & (thread | block_origin);
    if (each.is("mov") || each.is("cvta") || each.is("selp")) return origin;
    const bool advances =
        std::ranges::find_first_of(each.targets, each.sources) != each.targets.end();
    return origin | offset | (advances ? loop : 0);
  }

  std::vector<Instruction> code_;
  std::map<std::string, Origin> origins_;
};

void note_access(const Instruction& each, Origin address, Origin value, Access& access) {
  access.unclear |= std::popcount(address & pointers) > 1;
  const bool displaced = has_match(R"(\+-?[1-9])", each.address) ||
                         each.operation.find(".v2") != std::string::npos ||
                         each.operation.find(".v4") != std::string::npos;
  access.indexed |= (address & offset) != 0 || displaced;
  if (each.is("ld") || each.is("ldu")) {
    access.read = true;
    access.read_by_thread |= (address & thread) != 0;
    access.read_by_block |= (address & block_origin) != 0;
    return;
  }
  if (!each.is("st") && !each.is("atom") && !each.is("red")) {
    access.unclear |= !each.is("prefetch");
    return;
  }
  access.written_first |= !access.read;
  (each.is("st") ? access.written : access.atomic) = true;
  access.stores_own_value |= (value & thread) != 0;
  access.by_thread |= (address & thread) != 0;
  access.by_block |= (address & block_origin) != 0;
  access.in_loop |= (address & loop) != 0 || displaced;
}

void note_limit(const Instruction& each, Origin compared, Behaviour& behaviour) {
  if ((compared & (behaviour.uses_block ? block_origin : thread | loop)) == 0) return;
  for (const Match& constant : matches(R"(, *(\d{1,10})$)", each.operands)) {
    const bool inclusive = each.is("setp.gt") || each.is("setp.le");
    if (const std::uint64_t limit = std::stoull(constant[1]) + (inclusive ? 1 : 0); limit > 1)
      behaviour.limits.insert(limit);
  }
}

}  // namespace

std::vector<Entry> entries_of(const std::string& ptx) {
  const std::vector<Match> dynamic = matches(R"(\.extern \.shared [^;]*?([\w$]+)\[\];)", ptx);
  std::vector<Entry> entries;
  for (const Match& head : matches(R"(\.entry ([\w$]+)\(([^)]*)\)([^{;]*)\{)", ptx)) {
    const std::size_t start = ptx.find(head[0]) + head[0].size();
    Entry& entry = entries.emplace_back(Entry{head[1]});
    // A kernel ends at the first brace that is alone on its line and follows an empty one.
    const std::string body = ptx.substr(start, ptx.find("\n\n}\n", start) - start);
    for (const std::string& line : split(body, '\n'))
      entry.body += line.substr(0, line.find("//")) + '\n';
    for (const Match& each : matches(R"(\.[a-z](\d+) [^,\[]*(?:\[(\d+)\])?)", head[2]))
      entry.parameter_bytes.push_back(each[2].empty() ? std::stoull(each[1]) / 8
                                                      : std::stoull(each[2]));
    for (const Match& bound : matches(R"(\.maxntid (\d+))", head[3]))
      entry.launch_bound = std::stoull(bound[1]);
    for (const Match& word :
         matches(R"([ \[]([A-Za-z_$][\w$]*)[;+\]])", dynamic.empty() ? "" : entry.body)) {
      entry.has_dynamic_shared |=
          std::ranges::any_of(dynamic, [&](const Match& array) { return array[1] == word[1]; });
    }
  }
  return entries;
}

Behaviour behaviour_of(const Entry& entry, const std::vector<bool>& is_pointer) {
  Behaviour behaviour{
      .accesses = std::vector<Access>(is_pointer.size()),
      .uses_thread = has_match(R"(%(tid\.|laneid))", entry.body),
      .uses_block = has_match(R"(%ctaid\.)", entry.body),
      .uses_y = has_match(R"(%(tid|ctaid)\.y)", entry.body),
      .uses_shared = has_match(R"(\.shared\b)", entry.body),
      .has_barrier = has_match(R"(\b(bar|barrier)\.(?!warp))", entry.body),
      .cooperates = has_match(R"(\b(bar|barrier|shfl|atom|red|redux)\.)", entry.body),
      .has_effect = has_match(
          R"(\b(st|atom|red|cp|sust|multimem|wmma)\.(?!local|shared)|\b(call|trap)\b)", entry.body),
      .syncs_grid = has_match("%envreg[12]", entry.body)};
  const Flow flow(entry, is_pointer);
  std::map<std::string, std::size_t> parameters;  // by the register that holds each
  for (const Instruction& each : flow.code()) {
    for (const Match& place : matches(R"(_param_(\d+)$)", each.is("ld.param") ? each.address : ""))
      parameters[each.targets.at(0)] = std::stoul(place[1]);
    for (const std::string& factor : each.sources) {
      if ((each.is("mul") || each.is("mad") || each.is("shl")) && parameters.contains(factor))
        behaviour.scaled.insert(parameters[factor]);
    }
    if (each.is("setp")) note_limit(each, flow.of(each.sources), behaviour);
    if (each.address.empty() || each.is("ld.param")) continue;
    const Origin address = flow.of(registers_in(each.address));
    const Origin handed_on = each.is("st.param") ? flow.of(each.sources) : 0;
    for (std::size_t at = 0; at < std::min<std::size_t>(is_pointer.size(), 60); ++at) {
      if ((address >> at & 1U) != 0)
        note_access(each, address, flow.of(each.sources), behaviour.accesses[at]);
      behaviour.accesses[at].unclear |= (handed_on >> at & 1U) != 0;
    }
  }
  return behaviour;
}

}  // namespace warpgauge
