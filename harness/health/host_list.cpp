#include "health/host_list.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/input/encoding.hpp"
#include "base/text.hpp"
#include "report/anonymize.hpp"

namespace warpgauge {
namespace {

std::string without_domain(const std::string& host) { return host.substr(0, host.find('.')); }

class KnownHosts {
 public:
  explicit KnownHosts(const Side& side) {
    for (const Report* report : side.reports) {
      full_.insert(report->host);
      short_.insert(without_domain(report->host));
    }
  }

  [[nodiscard]] bool contains(const std::string& host) const {
    return full_.contains(host) || short_.contains(host) || full_.contains(without_domain(host)) ||
           full_.contains(anonymous_host(host));
  }

 private:
  std::set<std::string> full_;
  std::set<std::string> short_;
};

}  // namespace

std::vector<std::string> load_host_list(const std::filesystem::path& path) {
  constexpr std::uint64_t limit_bytes = 64U << 20U;
  const std::string file = printable(path.string());
  std::vector<std::string> hosts;
  std::set<std::string> seen;
  std::size_t number = 0;
  keep_input(path);
  std::string text =
      boost::replace_all_copy(to_utf8(read_file(path, limit_bytes), path), "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  for (const std::string& line : split(text, '\n')) {
    ++number;
    const std::string host(trim(std::string_view(line).substr(0, line.find('#'))));
    if (host.find_first_of("[], \t\r") != std::string::npos) {
      throw InputError(
          fmt::format("{}: line {}: '{}' is not one host name. Write one name a line, as "
                      "`scontrol show hostnames` does.",
                      file, number, printable(host)));
    }
    if (!host.empty() && seen.insert(host).second) hosts.push_back(host);
  }
  if (hosts.empty()) throw InputError(file + ": the file names no host.");
  return hosts;
}

std::vector<MissingHost> missing_hosts(const std::vector<std::string>& expected, const Side& base,
                                       const Side& next) {
  const KnownHosts in_base(base);
  const KnownHosts in_new(next);
  std::vector<MissingHost> missing;
  for (const std::string& host : expected) {
    const MissingHost found{host, in_base.contains(host), in_new.contains(host)};
    if (!found.in_base || !found.in_new) missing.push_back(found);
  }
  return missing;
}

}  // namespace warpgauge
