// Writing where a report may already be. A measurement cannot be taken again, so none is replaced,
// unless by a repeat of the same run.
#pragma once

#include <filesystem>

#include "report/report.hpp"

namespace warpgauge {

// "old.json.1", or the next number that neither a file nor a journal has. It does not end in .json,
// so a folder that is read as one side gains no report.
std::filesystem::path spare_name(const std::filesystem::path& path);

std::filesystem::path journal_path(const std::filesystem::path& report_path);

// Whether the file holds any, other than those that `successor` repeats.
bool holds_measurements(const std::filesystem::path& path, const Report* successor = nullptr);

// Copies such a file to a spare name, and says so. Throws InputError if it cannot.
void keep_earlier_report(const std::filesystem::path& path, const Report* successor = nullptr);

// The --out of every command: standard output when the path is empty or "-".
void write_output(const std::string& path, std::string_view text);
void write_report(const std::string& path, const Report& report);

// Throws InputError if the name's ending promises another format, and as `require_writable` does.
void require_report_path(const std::string& path);

}  // namespace warpgauge
