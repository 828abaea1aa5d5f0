// What only the source of a CUDA file tells: names, templates, and whether it is a program.
#pragma once

#include <string>
#include <vector>

namespace warpgauge {

struct Declaration {
  std::string name;
  std::vector<std::string> parameters;  // as written: "const float* a"
  std::vector<std::string> template_parameters;
};

struct SourceFile {
  std::vector<Declaration> kernels;      // that are defined in it
  std::vector<std::string> launchers{};  // host functions that launch a kernel, and take a pointer
  bool has_main = false;
  bool reads_input = false;
};

SourceFile read_source(const std::string& text);

// Without this include, and without the functions of the host. The lines keep their numbers.
std::string device_code_of(const std::string& text, const std::string& missing_header);

// At the commas outside any brackets.
std::vector<std::string> split_list(std::string_view text);

}  // namespace warpgauge
