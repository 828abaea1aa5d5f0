#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include "emulator.hpp"

namespace emulator {
namespace {

using Words = std::vector<std::string>;

Words words_of(std::string text, const std::string& separators) {
  std::ranges::replace_if(
      text, [&](char letter) { return separators.find(letter) != std::string::npos; }, ' ');
  std::istringstream stream(text);
  Words words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

class Decoder {
 public:
  void read(const std::string& line) {
    const Words words = words_of(line.substr(0, line.find("//")), ",;{}[]|");
    if (words.empty() || words[0] == ")") return;
    if (words[0] == ".param") {
      names_[words[2]] = constant(8 * kernel_.parameter_bytes.size());
      kernel_.parameter_bytes.push_back(std::stoul(words[1].substr(2)) / 8);
    } else if (words[0] == ".shared") {
      const bool is_array = line.find('[') != std::string::npos;
      names_[words[4]] = constant(kernel_.static_shared_bytes);
      kernel_.static_shared_bytes += is_array ? (std::stoul(words[5]) + 7) / 8 * 8 : 8;
    } else if (words[0].ends_with(':')) {
      labels_[words[0].substr(0, words[0].size() - 1)] = std::ssize(kernel_.code);
    } else if (!words[0].starts_with('.')) {
      add(words, line);
    }
  }

  Kernel finish() && {
    for (const auto& [at, label] : branches_) kernel_.code[at].offset = labels_.at(label);
    return std::move(kernel_);
  }

 private:
  std::size_t constant(std::uint64_t value) {
    kernel_.registers.push_back(value);
    return kernel_.registers.size() - 1;
  }

  std::size_t operand(const std::string& word) {
    if (names_.contains(word)) return names_[word];
    if (word.starts_with("0f") || word.starts_with("0d"))
      return constant(std::stoull(word.substr(2), nullptr, 16));
    if (word[0] == '-' || std::isdigit(word[0]) != 0)
      return constant(std::stoull(word, nullptr, 0));
    if (word == "WARP_SZ") return constant(32);
    if (word[0] != '%') return constant(kernel_.static_shared_bytes);  // the dynamic array
    return names_[word] = constant(word.starts_with("%nt") || word.starts_with("%nc") ? 1 : 0);
  }

  void add(Words words, const std::string& line) {
    static const std::map<std::string, Op> ops{
        {"mov", Op::mov},     {"cvta", Op::mov},       {"cvt", Op::cvt},     {"ld", Op::ld},
        {"st", Op::st},       {"atom", Op::atom},      {"add", Op::add},     {"sub", Op::sub},
        {"mul", Op::mul},     {"mad", Op::mad},        {"fma", Op::mad},     {"div", Op::div},
        {"rem", Op::rem},     {"min", Op::min},        {"max", Op::max},     {"neg", Op::neg},
        {"shl", Op::shl},     {"shr", Op::shr},        {"and", Op::bit_and}, {"or", Op::bit_or},
        {"xor", Op::bit_xor}, {"not", Op::bit_not},    {"bfi", Op::bfi},     {"setp", Op::setp},
        {"selp", Op::selp},   {"shfl", Op::shfl},      {"bra", Op::bra},     {"bar", Op::bar},
        {"barrier", Op::bar}, {"membar", Op::nothing}, {"ret", Op::ret}};
    Instruction next;
    if (words[0][0] == '@') {
      next.guard_is = words[0][1] != '!';
      next.guard = operand(words[0].substr(next.guard_is ? 1 : 2));
      words.erase(words.begin());
    }
    const Words parts = words_of(words[0], ".");
    if (!ops.contains(parts[0])) throw std::runtime_error("the emulator does not know " + line);
    next.op = ops.at(parts[0]);
    read_suffixes(parts, next);
    if (next.op == Op::bra) branches_[kernel_.code.size()] = words[1];
    const std::size_t open = line.find('[');
    const std::string address =
        open == std::string::npos ? "" : line.substr(open + 1, line.find(']') - open - 1);
    for (std::size_t at = 1; at < words.size() && next.op != Op::bra; ++at) {
      if (words[at] != address) next.operands.push_back(operand(words[at]));
    }
    if (!address.empty()) {
      const Words sum = words_of(address, "+");
      next.operands.push_back(operand(sum[0]));
      if (sum.size() > 1) next.offset = std::stoll(sum[1]);
    }
    kernel_.code.push_back(next);
  }

  static void read_suffixes(const Words& parts, Instruction& next) {
    const Words modes = words_of("eq ne lt le gt ge wide hi shared param down bfly idx", "");
    std::vector<Scalar> types;
    for (const std::string& part : parts) {
      if (part == "pred") types.push_back({'b', 1});
      if (part.size() > 1 && part[0] != 'v' && std::isdigit(part[1]) != 0)
        types.push_back({part[0], static_cast<unsigned>(std::stoul(part.substr(1)))});
      if (std::ranges::count(modes, part) > 0) next.mode = part;
      if (part == "warp") next.op = Op::nothing;
      next.yields |=
          part == "volatile" || part == "warp" || (part == "global" && next.op == Op::ld);
    }
    if (types.empty()) return;
    next.type = types.front();
    next.source_type = types.back();
  }

  Kernel kernel_;
  std::map<std::string, std::size_t> names_{
      {"%tid.x", thread_x}, {"%ntid.x", threads_x}, {"%ctaid.x", block_x}, {"%nctaid.x", blocks_x}};
  std::map<std::string, std::int64_t> labels_;
  std::map<std::size_t, std::string> branches_;
};

}  // namespace

Kernel decode(const std::string& ptx_file, const std::string& symbol) {
  std::ifstream file(ptx_file);
  std::string line;
  while (std::getline(file, line) && line.find(".entry " + symbol + '(') == std::string::npos)
    continue;
  Decoder decoder;
  while (std::getline(file, line) && line != "}") decoder.read(line);
  return std::move(decoder).finish();
}

}  // namespace emulator
