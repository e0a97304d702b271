#include "run/provenance.hpp"

#include <fmt/chrono.h>
#include <sys/utsname.h>

#include <fstream>

#include "base/text.hpp"
#include "version.hpp"

namespace seqsweep {
namespace {

std::string cpu_model(const utsname& system) {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name"))
      return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
  }
  return system.machine;
}

}  // namespace

std::string program_version() {
  return SEQSWEEP_VERSION;
}

RunInfo describe_run(std::string command, std::size_t ranks, std::size_t workers) {
  utsname system{};
  uname(&system);
  return {
      .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
      .version = program_version(),
      .commit = SEQSWEEP_COMMIT,
      .command = std::move(command),
      .host = system.nodename,
      .cpu = cpu_model(system),
      .ranks = static_cast<std::uint32_t>(ranks),
      .workers = static_cast<std::uint32_t>(workers),
  };
}

}  // namespace seqsweep
