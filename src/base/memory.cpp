#include "base/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/environment.hpp"
#include "base/text.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/error.hpp"

namespace seqsweep {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// A limit on any group above counts too.
double group_limit(const std::filesystem::path& top, const std::string& group, const char* file) {
  double limit = kUnlimited;
  for (std::filesystem::path folder = top.string() + group; folder != top.parent_path();
       folder = folder.parent_path()) {
    if (double bytes = 0; std::ifstream(folder / file) >> bytes) limit = std::min(limit, bytes);
  }
  return limit;
}

double machine_limit() {
  double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  // A line is "0::PATH" in cgroup v2, and "N:memory:PATH" in v1.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> fields = split(line, ':');
    if (fields.at(1).empty())
      limit = std::min(limit, group_limit("/sys/fs/cgroup", fields.at(2), "memory.max"));
    if (fields[1] == "memory")
      limit = std::min(limit, group_limit("/sys/fs/cgroup/memory", fields.at(2), "memory.limit_in_bytes"));
  }
  return limit;
}

double own_limit() {
  rlimit own{};
  return getrlimit(RLIMIT_AS, &own) == 0 ? static_cast<double>(own.rlim_cur) : kUnlimited;
}

/// SLURM counts in mebibytes, and zero asks for all that a node has.
double allocated(const char* variable) {
  const double mebibytes = number_in_environment(variable, 0);
  return mebibytes > 0 ? mebibytes * (1 << 20) : kUnlimited;
}

}  // namespace

double memory_share(std::size_t processes) {
  const double cpus =
      std::max(number_in_environment("SLURM_CPUS_ON_NODE", 1),
               number_in_environment("SLURM_CPUS_PER_TASK", 1) * static_cast<double>(processes));
  const double shared =
      std::min({machine_limit(), allocated("SLURM_MEM_PER_NODE"), cpus * allocated("SLURM_MEM_PER_CPU")});
  return std::min(shared / static_cast<double>(processes), own_limit());
}

// getrusage() would count the process that this one was forked from, such as a large Python script.
double peak_memory() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

std::size_t cache_budget_within(double share, std::size_t threads) {
  return static_cast<std::size_t>(
      std::clamp((share - peak_memory()) / 2, 0.0, static_cast<double>(threads * kDefaultCacheBudget)));
}

void require_memory(double bytes, std::string_view what) {
  static const double limit = std::min(machine_limit(), own_limit());
  if (bytes <= limit) return;
  throw InputError(
      "{} would need about {:.1f} GB of memory, and this process may have {:.1f} GB. Ask for fewer columns, "
      "or use fewer records.",
      what, bytes / 1e9, limit / 1e9);
}

}  // namespace seqsweep
