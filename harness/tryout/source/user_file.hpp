// A user's CUDA file: compiling it, and running it as the program that it is.
#pragma once

#include "base/files.hpp"
#include "run/processes/worker_process.hpp"
#include "tryout/program/host_faults.hpp"
#include "warpgauge/kernel.hpp"

namespace warpgauge {

struct TemplateChoice {
  std::vector<Type> types{Type::f32};
  std::uint64_t block = 256;
};

class UserFile {
 public:
  // It is compiled for the nearest capability that the toolkit has, or with none for its oldest.
  UserFile(const std::string& path, std::optional<Capability> wanted);

  // These two compile it, and throw InputError with the compiler's errors.
  void find_kernels(const TemplateChoice& choice);
  // A shared library that registers this host function of it.
  [[nodiscard]] std::filesystem::path launcher_library(const std::string& function,
                                                       const Variant& variant) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const SourceFile& source() const { return source_; }
  [[nodiscard]] const std::vector<FoundKernel>& kernels() const { return kernels_; }
  [[nodiscard]] Capability built_for() const { return built_for_; }
  [[nodiscard]] const std::string& compiler_warnings() const { return compiler_warnings_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] std::filesystem::path path_of(const std::string& file) const {
    return folder_.path() / file;
  }
  [[nodiscard]] std::filesystem::path module() const { return path_of("user.fatbin"); }

  // Links the program with the tracer. Returns the linker's complaint, if it has one.
  [[nodiscard]] std::string link() const;
  // Whether the tracer sees every call with which it could launch a kernel or fill memory.
  [[nodiscard]] bool is_traced_whole() const;
  // Its calls go into `calls`.
  ProgramRun run(Variables variables, double timeout_s, std::vector<TracedCall>& calls,
                 const std::vector<std::string>& launcher = {}) const;
  // "my.cu:12", or empty.
  [[nodiscard]] std::string line_of(const TracedCall& call) const;

 private:
  [[nodiscard]] ProgramRun nvcc(std::vector<std::string> arguments) const;
  [[nodiscard]] Capability nearest(std::optional<Capability> wanted) const;
  void write_source(const std::string& appended) const;
  // Returns the compiler's errors, if it has any.
  std::string compile(const std::string& appended);
  void instantiate_templates(const TemplateChoice& choice);

  TemporaryFolder folder_;
  std::string name_;
  std::string text_;
  SourceFile source_;
  std::filesystem::path nvcc_;
  Capability built_for_;
  std::vector<FoundKernel> kernels_;
  std::string compiler_warnings_;
  std::vector<std::string> warnings_;
};

}  // namespace warpgauge
