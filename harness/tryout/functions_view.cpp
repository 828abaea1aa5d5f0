#include <fmt/format.h>

#include <set>

#include "base/mapped.hpp"
#include "base/text.hpp"
#include "render/formats/document.hpp"
#include "render/formats/units.hpp"
#include "render/views/report/view.hpp"
#include "tryout/functions.hpp"

namespace warpgauge {
namespace {

using Results = std::vector<const CaseResult*>;

Results with_status(Results cases, const std::function<bool(Status)>& holds) {
  std::erase_if(cases, [&](const CaseResult* each) { return !holds(each->status); });
  return cases;
}

// "in f32 at 1×4096, 8×128; in bf16 at 1×4096", or with the same sizes "in f32, bf16 at 1×4096".
std::string where_text(const Results& cases) {
  std::map<Type, std::vector<std::string>> sizes;
  for (const CaseResult* each : cases) {
    std::vector<std::string>& own = sizes[each->id->type];
    if (std::ranges::count(own, size_text(*each->id)) == 0) own.push_back(size_text(*each->id));
  }
  std::map<std::string, std::vector<std::string>> types;
  for (const auto& [type, own] : sizes) types[join(own, ", ")].emplace_back(name_of(type));
  return join(mapped(types,
                     [](const auto& each) {
                       return "in " + join(each.second, ", ") + " at " + each.first;
                     }),
              "; ");
}

// The first of each status, and those that say something else apart from their numbers.
std::string reasons_text(const Results& cases) {
  constexpr std::size_t most_reasons = 3;
  std::set<std::string> told;
  std::string text;
  for (const CaseResult* each : cases) {
    const std::string kind = each->reason.substr(0, each->reason.find_first_of("-0123456789"));
    if (told.size() == most_reasons || !told.insert(kind).second) continue;
    text +=
        paragraph((cases.size() > 1 ? capitalized(where_text({each})) + ": " : "") + each->reason,
                  "  - ", "    ");
  }
  return text;
}

std::string bits_sentence(const Results& right) {
  std::vector<std::string> lost;
  std::vector<std::string> held;
  for (const BitProperty& property : bit_properties) {
    const auto with = [&](bool value) {
      return std::ranges::find_if(right, [&](const CaseResult* each) {
        return each->bits && *each->bits.*property.held == value;
      });
    };
    if (const auto found = with(false); found != right.end()) {
      const BitStability& bits = *(*found)->bits;
      lost.push_back(
          fmt::format("{} ({}{})", property.lost, where_text({*found}),
                      property.held == &BitStability::row_counts
                          ? fmt::format(", they differ from {} rows", bits.differs_from_rows)
                          : ""));
    } else if (with(true) != right.end()) {
      held.emplace_back(property.title);
    }
  }
  std::string text =
      lost.empty() ? "" : "Its bits are not stable: they " + join(lost, ", and ") + ". ";
  if (!held.empty())
    text += fmt::format("No change in its bits was found with another {}. ", join(held, ", "));
  for (const CaseResult* each : right) {
    if (each->bits && !each->bits->trouble.empty()) return text + each->bits->trouble;
  }
  return text;
}

// Each variant's time for the same problem as a case of the user's.
const SummaryRow* row_of(const Summary& summary, const CaseResult& result) {
  const auto found = std::ranges::find_if(summary.rows, [&](const SummaryRow& row) {
    return row.best.contains(result.id->variant) &&
           row.best.at(result.id->variant).result == &result;
  });
  return found == summary.rows.end() ? nullptr : &*found;
}

std::string speed_sentence(const Summary& summary, const Results& right) {
  std::map<std::string, std::vector<double>> ratios;
  std::vector<double> host_us;
  for (const CaseResult* each : right) {
    const SummaryRow* const row = row_of(summary, *each);
    if (row == nullptr) continue;
    const CaseFigures& own = *row->best.at(each->id->variant).figures;
    if (own.host_us) host_us.push_back(*own.host_us);
    for (const auto& [variant, peer] : row->best) {
      if (peer.result != each) ratios[variant].push_back(own.median_us / peer.figures->median_us);
    }
  }
  const auto parts = mapped(ratios, [](const auto& each) {
    return fmt::format("{} times as long as `{}`", format_figure(geometric_mean(each.second)),
                       each.first);
  });
  return (parts.empty() ? "" : "On average it takes " + join(parts, ", and ") + ". ") +
         (host_us.empty()
              ? ""
              : "The host spends " + format_time(median(host_us)) + " more to queue each call.");
}

std::string kernel_text(const TriedFunctions& tried, const Summary& summary,
                        const CatalogEntry& own) {
  const std::string name = own.variant.operation + "/" + own.variant.name;
  const Results cases = tried.cases_of(own.variant);
  if (cases.empty()) {
    return paragraph(fmt::format("{} was not tried, since it is for {}.", name,
                                 own.backend == Backend::cpu ? "--device cpu" : "a GPU"));
  }
  const Results right = with_status(cases, [](Status status) { return status == Status::ok; });
  if (const Results wrong = with_status(cases, is_failure); !wrong.empty()) {
    const bool is_wrong = std::ranges::count(wrong, Status::wrong_result, &CaseResult::status) > 0;
    return paragraph(
               fmt::format("{} {} {}.", name, is_wrong ? "is wrong" : "fails", where_text(wrong))) +
           reasons_text(wrong) +
           (right.empty() ? "" : paragraph("It is right " + where_text(right) + ".", "  ", "  "));
  }
  const Results rest = with_status(cases, [](Status status) { return status != Status::ok; });
  if (right.empty())
    return paragraph("Cannot tell whether " + name + " is right: no case ran.") +
           reasons_text(rest);
  std::string text = paragraph(fmt::format("{} is right {}.", name, where_text(right)));
  for (const std::string& line : {bits_sentence(right), speed_sentence(summary, right)}) {
    if (!line.empty()) text += paragraph(trim(line), "  ", "  ");
  }
  if (rest.empty()) return text;
  return text + paragraph("It did not run " + where_text(rest) + ".", "  ", "  ") +
         reasons_text(rest);
}

Table times_table(const Summary& summary, const std::vector<CatalogEntry>& kernels) {
  Table table{{{"time"}, {""}, {""}}};
  for (const std::string& variant : summary.variants)
    table.columns.push_back({variant, Align::right});
  for (const SummaryRow& row : summary.rows) {
    if (std::ranges::none_of(kernels,
                             [&](auto& own) { return row.best.contains(own.variant.name); }))
      continue;
    std::vector<std::string>& cells = table.rows.emplace_back(std::vector<std::string>{
        row.op, std::string(name_of(row.type)) + (row.cache == Cache::hot ? ", hot" : ""),
        row.size_text});
    for (const std::string& variant : summary.variants) {
      cells.push_back(
          row.best.contains(variant) ? format_time(row.best.at(variant).figures->median_us) : "");
    }
  }
  return table;
}

}  // namespace

std::string answer_text(const TriedFunctions& tried) {
  const Summary summary = summarize(tried.report);
  std::string text;
  bool has_time = false;
  std::vector<CatalogEntry> kernels = tried.kernels;
  std::ranges::stable_partition(kernels, [&](const CatalogEntry& own) {
    return !with_status(tried.cases_of(own.variant), is_failure).empty();
  });
  for (const CatalogEntry& own : kernels) {
    text += kernel_text(tried, summary, own);
    const Results cases = tried.cases_of(own.variant);
    has_time |= std::ranges::count(cases, Status::ok, &CaseResult::status) > 0;
  }
  if (!has_time) return text;
  text += '\n' + text_table(times_table(summary, kernels));
  for (const std::string& warning : report_warnings(summary, Format::text))
    text += paragraph(warning);
  return text;
}

}  // namespace warpgauge
