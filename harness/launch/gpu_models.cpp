#include "launch/gpu_models.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/input/pattern.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

// A name, and after a colon its multiprocessors.
constexpr auto models = std::to_array<std::pair<Capability, std::string_view>>({
    {{1, 0}, "8800 gtx:16"},
    {{1, 1}, "8800 gt:14,9800 gt:14,gts 250:16"},
    {{1, 2}, "210:2,gt 210:2,gt 220:6,gt 240:12"},
    {{1, 3}, "gtx 260,gtx 280:30,gtx 285:30,c1060:30"},
    {{2, 0}, "gtx 480:15,gtx 580:16,c2050:14,m2090:16"},
    {{2, 1}, "gtx 460,gtx 560,gt 610:1"},
    {{3, 0}, "gtx 680:8,gtx 770:8,k10:8"},
    {{3, 2}, "jetson tk1:1"},
    {{3, 5}, "gtx 780:12,gtx 780 ti:15,gtx titan:14,k20:13,k40:15,k40m:15,k40c:15"},
    {{3, 7}, "k80:13"},
    {{5, 0}, "gtx 750:4,gtx 750 ti:5"},
    {{5, 2}, "gtx 960:8,gtx 970:13,gtx 980:16,gtx 980 ti:22,gtx titan x:24,m40:24,m60:16"},
    {{5, 3}, "jetson nano:1,jetson tx1:2"},
    {{6, 0}, "p100:56"},
    {{6, 1},
     "gt 1030:3,gtx 1050,gtx 1050 ti:6,gtx 1060,gtx 1070:15,gtx 1080:20,gtx 1080 ti:28,titan "
     "xp:30,p4:20,p40:30"},
    {{6, 2}, "jetson tx2:2"},
    {{7, 0}, "v100:80,v100s:80,titan v:80"},
    {{7, 2}, "jetson agx xavier:8,jetson xavier nx:6"},
    {{7, 5},
     "t4:40,gtx 1660:22,gtx 1660 ti:24,rtx 2070:36,rtx 2080:46,rtx 2080 "
     "ti:68,titan rtx:72"},
    {{8, 0}, "a100:108,a800:108,a30:56"},
    {{8, 6},
     "a10:72,a10g:80,a40:84,rtx a4000:48,rtx a5000:64,rtx a6000:84,rtx 3050,rtx 3060:28,rtx 3060 "
     "ti:38,rtx 3070:46,rtx 3070 ti:48,rtx 3080,rtx 3080 ti:80,rtx 3090:82,rtx 3090 ti:84"},
    {{8, 9},
     "l4:58,l40:142,l40s:142,rtx 6000 ada:142,rtx 4060:24,rtx 4060 ti:34,rtx 4070:46,rtx 4070 "
     "ti:60,rtx 4080:76,rtx 4090:128"},
    {{9, 0}, "h100:132,h100 pcie:114,h100 nvl:132,h200:132,gh200:132,h20:78"},
    {{10, 0}, "b200:148"},
    {{12, 0},
     "rtx 5060:30,rtx 5060 ti:36,rtx 5070:48,rtx 5070 ti:70,rtx 5080:84,rtx 5090:170,rtx pro "
     "6000:188"},
    {{12, 1}, "gb10:48,dgx spark:48"},
});

// The first that matches a name, which is in lower case with a space for each mark. The table
// above has the multiprocessors, and the models that are older or fit no family.
constexpr auto families = std::to_array<std::pair<Capability, const char*>>({
    {{12, 1}, R"(\bgb10\b|dgx spark)"},
    {{12, 0}, R"(rtx ?pro\b|rtx.* blackwell|rtx ?6000 ?d\b|rtx ?50[5-9]\d)"},
    {{11, 0}, R"(\bthor\b)"},
    {{10, 3}, R"(\bg?b30\d\b)"},
    {{10, 0}, R"(\bg?b[12]0\d\b)"},
    {{9, 0}, R"(\bg?h(20|[128]00)[a-z]?\b)"},
    {{8, 9}, R"(\bada\b|rtx ?40[5-9]\d|\bl\d\d?[a-z]?\b)"},
    {{8, 7}, R"(\borin\b)"},
    {{8, 0}, R"(\bax?(100|800|30)x?\b)"},
    {{8, 6}, R"(rtx ?a\d{3,4}|rtx ?(2050|30[5-9]\d)|\ba(2|10|16|40)[a-z]?\b)"},
    {{7, 5}, R"(quadro rtx|rtx ?(8000|20[6-8]\d)|gtx ?16\d\d|\bt(4g?|10|\d{3,4})\b)"},
    {{7, 2}, R"(\bxavier\b)"},
    {{7, 0}, R"(\bg?v100s?\b)"},
    {{6, 0}, R"(\bg?p100\b)"},
    {{6, 1}, R"(gtx? ?10[3-8]0|quadro p\d{3,4}|titan x pascal)"},
});

constexpr auto ambiguous_names = std::to_array<std::pair<const char*, const char*>>({
    {R"(rtx ?[2-6][05]00\b)",
     "a Quadro RTX (7.5), an RTX A (8.6), an Ada (8.9) or an RTX PRO (12.0)"},
    {R"(titan x\b)", "the GeForce GTX TITAN X (5.2) or the TITAN X (Pascal) (6.1)"},
    {R"(^(nvidia )?blackwell$)", "10.0, 10.3, 11.0, 12.0 or 12.1"},
    {R"(^(nvidia )?ampere$)", "8.0, 8.6 or 8.7"},
});

// Makers, memory and form say nothing of the chip, and neither do spaces.
bool is_decoration(const std::string& word) {
  constexpr std::array words{"nvidia", "geforce", "tesla", "generation"};
  return std::ranges::count(words, word) > 0 || word.starts_with("sxm") ||
         word.starts_with("hbm") || (word.ends_with("gb") && word.size() > 2);
}

std::optional<GpuModel> find_exactly(const std::string& joined) {
  for (const auto& [capability, list] : models) {
    for (const std::string& entry : split(list, ',')) {
      std::vector<std::string> parts = split(entry, ':');
      std::erase(parts[0], ' ');
      if (parts[0] == joined)
        return GpuModel{capability, parts.size() > 1 ? std::stoul(parts[1]) : 0};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<GpuModel> find_gpu_model(std::string_view name) {
  std::string text = lowercase(trim(name));
  std::ranges::replace_if(
      text, [](char mark) { return std::strchr("-_()", mark) != nullptr; }, ' ');
  std::vector<std::string> words = split(text, ' ');
  std::erase(words, "");
  text = join(words, " ");
  std::erase_if(words, is_decoration);
  if (const auto model = find_exactly(join(words, ""))) return model;
  if (!words.empty() && words.back() == "pcie") {
    if (const auto model = find_exactly(join({words.begin(), words.end() - 1}, ""))) return model;
  }
  // Editions and slices of a model share its capability, but not its size.
  for (const auto& [capability, pattern] : families) {
    if (has_match(pattern, text)) return GpuModel{capability};
  }
  for (const auto& [pattern, choices] : ambiguous_names) {
    if (has_match(pattern, text))
      throw InputError(
          fmt::format("'{}' could be {}. Give its whole name, or its compute capability.",
                      printable(name), choices));
  }
  return std::nullopt;
}

}  // namespace warpgauge
