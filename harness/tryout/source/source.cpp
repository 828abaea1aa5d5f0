#include "tryout/source/source.hpp"

#include <algorithm>
#include "base/input/pattern.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

// Comments and literals become spaces.
std::string code_of(const std::string& text) {
  std::string code;
  for (const Match& piece : matches(
           R"((//[^\n]*|/\*[\s\S]*?\*/|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]|\\.)')|[^/"']+|[\s\S])",
           text)) {
    code += piece[1].empty() ? piece[0] : " ";
  }
  return code;
}

}  // namespace

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  for (const char letter : text) {
    depth += letter == '<' || letter == '(' ? 1 : 0;
    depth -= letter == '>' || letter == ')' ? 1 : 0;
    if (letter == ',' && depth == 0) {
      pieces.emplace_back();
    } else {
      pieces.back() += letter;
    }
  }
  for (std::string& piece : pieces) piece = std::string(trim(piece));
  if (pieces.size() == 1 && (pieces[0].empty() || pieces[0] == "void")) pieces.clear();
  return pieces;
}

std::string device_code_of(const std::string& text, const std::string& missing_header) {
  constexpr const char* piece =
      R"((?xm) ^ [ \t]* \# [ \t]* include [ \t]* [<"] ([^>"\n]*) .* | ^ [ \t]* (?: \# | // ) (?: .* \\ \n )* .*
         | ^ ( (?: [^;{}\#/] | /(?![/*]) )*? \) \s* ) ( \{ (?: [^{}]++ | (?3) )*+ \} ) | [\s\S] )";
  std::string kept;
  for (const Match& each : matches(piece, text)) {
    const bool is_host = !each[2].empty() && !has_match("__(global|device)__|constexpr", each[2]);
    kept += is_host || each[1] == missing_header
                ? std::string(std::ranges::count(each[0], '\n'), '\n')
                : each[0];
  }
  return kept;
}

SourceFile read_source(const std::string& text) {
  const std::string code = code_of(text);
  SourceFile source{.has_main = has_match(R"(\bmain\s*\([^;{]*\{)", code),
                    .reads_input = has_match(
                        R"(\bcin\s*>>|\b(scanf|scanf_s)\s*\(|\bgetline\s*\(\s*(std::)?cin)", code)};
  constexpr const char* definition =
      R"((?x) (?: \btemplate \s* < ([^;{}]*?) > \s* )?
         (?<word> (?: static | inline | void | extern | __launch_bounds__ \s* \( [^)]* \) ) \s* )*
         __global__ \s* (?&word)* (\w+) \s* \( ((?: [^()]++ | \( [^()]* \) )*+) \) \s* \{ )";
  for (const Match& match : matches(definition, code))
    source.kernels.push_back({match[3], split_list(match[4]), split_list(match[1])});
  constexpr const char* function =
      R"((?x) \b (?: void | int | cudaError_t ) \s+ (\w+) \s* \( [^()]* \* [^()]* \) \s*
         ( \{ (?: [^{}]++ | (?2) )*+ \} ) )";
  for (const Match& match : matches(function, code)) {
    if (has_match(R"(<<<|cudaLaunch|cub::Device|thrust::)", match[2]))
      source.launchers.push_back(match[1]);
  }
  return source;
}

}  // namespace warpgauge
