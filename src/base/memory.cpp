#include "base/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "seqsweep/error.hpp"

namespace seqsweep {
namespace {

double memory_limit() {
  double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (rlimit own{}; getrlimit(RLIMIT_AS, &own) == 0)
    limit = std::min(limit, static_cast<double>(own.rlim_cur));
  // In cgroup v2 the line is "0::PATH", and a limit on any group above counts too.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::")) continue;
    for (std::filesystem::path group = "/sys/fs/cgroup" + line.substr(3); group != "/sys/fs";
         group = group.parent_path()) {
      if (double bytes = 0; std::ifstream(group / "memory.max") >> bytes) limit = std::min(limit, bytes);
    }
  }
  return limit;
}

}  // namespace

void require_memory(double bytes, std::string_view what) {
  static const double limit = memory_limit();
  if (bytes <= limit) return;
  throw InputError(
      "{} would need about {:.1f} GB of memory, and this process may have {:.1f} GB. Ask for fewer columns, "
      "or use fewer records.",
      what, bytes / 1e9, limit / 1e9);
}

}  // namespace seqsweep
