#include "tryout/view.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "launch/occupancy.hpp"
#include "render/formats/document.hpp"
#include "render/formats/table.hpp"
#include "render/formats/units.hpp"
#include "render/views/report/view.hpp"
#include "report/summary.hpp"

namespace warpgauge {
namespace {

std::string list(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += paragraph(item, "  - ", "    ");
  return text;
}

std::string time_text(const CaseView& view) {
  const std::optional<double> ratio = view.figures->speedup_over_cub;
  return format_time(view.figures->median_us) +
         (!ratio ? "" : fmt::format(", {} times as long as CUB", format_figure(1 / *ratio)));
}

// The program's own launch comes first, and then the best one at the largest size.
std::string right_text(const KernelAnswer& each, const Summary& summary) {
  std::vector<std::string> sentences;
  const CaseResult* own = nullptr;
  if (each.own_case) {
    sentences = {fmt::format("The kernel {} is right {}.", each.kernel.name,
                             own_launch_text(*each.own_case))};
    for (const CaseView& view : summary.cases) {
      if (view.result->id != each.own_case || !view.figures) continue;
      sentences.push_back("That takes " + time_text(view) + '.');
      own = view.result;
    }
  }
  if (!each.limit.empty()) return join(sentences, " ") + ' ' + each.limit;
  sentences.push_back(fmt::format(
      "{} is right {}.", each.own_case ? each.kernel.name : "The kernel " + each.kernel.name,
      each.finding));
  const CaseView* best = nullptr;
  for (const SummaryRow& row : summary.rows) {
    const auto found = row.best.find(each.guess.binding->variant);
    if (found != row.best.end() && (best == nullptr || row.size > best->result->id->size))
      best = &found->second;
  }
  if (best != nullptr && best->result != own) {
    sentences.push_back(fmt::format("Its best block is {}. At {} elements that takes {}.",
                                    best->result->id->block, format_size(best->result->id->size),
                                    time_text(*best)));
  }
  return join(sentences, " ");
}

std::string verdict_of(const KernelAnswer& each, const std::optional<Summary>& summary) {
  const std::string& name = each.kernel.name;
  switch (each.judgement) {
    case Judgement::right:
      return paragraph(right_text(each, summary.value()));
    case Judgement::wrong:
      return paragraph(fmt::format("The kernel {} is wrong {}.", name, each.finding) +
                       (each.own_case
                            ? " It gave the right result " + own_launch_text(*each.own_case) + '.'
                            : "")) +
             list(each.causes);
    case Judgement::undecided:
      return paragraph(fmt::format("Cannot tell whether {} is right. {}", name, each.finding)) +
             list(each.causes);
    case Judgement::not_run:
      break;
  }
  return paragraph(fmt::format("Cannot tell whether {} is right, since it was not tried. {}", name,
                               each.guess.doubt()));
}

std::vector<std::string> references_of(const FoundKernel& kernel) {
  std::vector<std::string> notes;
  for (const Parameter& each : kernel.parameters) {
    if (each.kind != Parameter::Kind::reference) continue;
    notes.push_back(
        fmt::format("{} is a reference, so the kernel gets an address. That of a variable in host "
                    "code makes it crash.{}",
                    capitalized(each.name), each.access.changes() ? "" : " Pass it by value."));
  }
  return notes;
}

std::string resources_of(const FoundKernel& kernel, const DeviceLimits& limits) {
  const std::uint64_t bound =
      kernel.entry.launch_bound == 0 ? UINT64_MAX : kernel.entry.launch_bound;
  const std::vector<Violation> broken = judge_launch(limits, kernel.launch({}, {1})).violations;
  std::string text = paragraph(fmt::format(
      "{}: {} a thread, {} of shared memory{}. {}", kernel.name,
      count_of(kernel.registers, "register"), format_bytes(kernel.static_shared_bytes),
      kernel.entry.has_dynamic_shared ? " and a dynamic array" : "",
      broken.empty() ? fmt::format("Blocks of up to {} threads are legal.",
                                   std::min(bound, largest_block(limits, kernel.registers)))
                     : "No launch is legal: " + broken[0].message));
  Table table{{{"block"}}, {{"occupancy"}}};
  for (std::uint64_t block = 32; block <= 1024; block *= 2) {
    const std::optional<Occupancy> occupancy =
        judge_launch(limits, kernel.launch({}, {block})).occupancy;
    table.columns.push_back({std::to_string(block), Align::right});
    table.rows[0].push_back(occupancy ? fmt::format("{:.0f}%", 100 * occupancy->fraction)
                                      : "illegal");
  }
  return text + text_table(table, "  ");
}

std::string text_without_gpu(const Answer& answer) {
  std::string text = paragraph(fmt::format(
      "{} compiles. Nothing ran, since there is no usable GPU. {}", answer.file, answer.no_gpu));
  text += fmt::format("\nFor compute capability {}; --cc chooses another.\n",
                      capability_name(answer.limits.capability));
  for (const KernelAnswer& each : answer.kernels) {
    text += '\n' + resources_of(each.kernel, answer.limits) + list(references_of(each.kernel));
    text += each.guess.binding
                ? "  With a GPU it would be tried on these assumptions:\n" +
                      list(each.guess.assumptions)
                : paragraph("It would not be tried. " + each.guess.doubt(), "  ", "  ");
  }
  if (!answer.way_on.empty()) text += '\n' + paragraph(answer.way_on);
  return text + (answer.warnings.empty() ? "" : "\nWarnings\n" + list(answer.warnings));
}

}  // namespace

std::string answer_text(const Answer& answer) {
  if (!answer.no_gpu.empty()) return text_without_gpu(answer);
  std::optional<Summary> summary;
  if (answer.report) summary = summarize(*answer.report);
  std::string text = answer.program_fault.empty()
                         ? ""
                         : paragraph("The program is wrong. " + answer.program_fault);
  for (const Judgement judgement :
       {Judgement::wrong, Judgement::undecided, Judgement::right, Judgement::not_run}) {
    for (const KernelAnswer& each : answer.kernels) {
      if (each.judgement == judgement) text += verdict_of(each, summary);
    }
  }
  if (!answer.way_on.empty() && answer.exit_code() != ExitCode::fine)
    text += paragraph(answer.way_on);
  if (answer.way_on.empty() && answer.exit_code() == ExitCode::no_verdict)
    text += paragraph(
        "If a host function launches it on pointers to the GPU's memory, add --call FUNCTION --op "
        "OPERATION. Nothing is guessed then.");
  if (answer.program_ran && answer.program_fault.empty())
    text += "No CUDA call of the program failed.\n";
  std::vector<std::string> warnings = answer.warnings;
  for (const KernelAnswer& each : answer.kernels) {
    std::vector<std::string> notes =
        answer.program_ran ? std::vector<std::string>() : references_of(each.kernel);
    notes.insert(notes.end(), each.notes.begin(), each.notes.end());
    for (const std::string& note : notes) warnings.push_back(each.kernel.name + ": " + note);
  }
  if (!warnings.empty()) text += "\nWarnings\n" + list(warnings);
  for (const KernelAnswer& each : answer.kernels) {
    if (each.guess.binding)
      text += '\n' + paragraph("Assumed of " + each.kernel.name) + list(each.guess.assumptions);
  }
  if (!summary || summary->rows.empty()) return text;
  for (const Section& section : best_variant_tables(*summary, Format::text, /*brief=*/true)) {
    if (!section.table.rows.empty()) text += '\n' + text_table(section.table);
  }
  return text;
}

}  // namespace warpgauge
