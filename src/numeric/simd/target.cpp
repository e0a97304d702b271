#include "numeric/simd/target.hpp"

#include <hwy/targets.h>

#include <algorithm>

#include "base/text.hpp"
#include "seqsweep/error.hpp"

namespace seqsweep {
namespace {

const std::vector<std::int64_t>& all_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

std::string name_of(std::int64_t target) {
  return lower_case(hwy::TargetName(target));
}

std::int64_t& active_target() {
  static std::int64_t target = all_targets().front();
  return target;
}

}  // namespace

std::vector<std::string> available_kernels() {
  std::vector<std::string> names(all_targets().size());
  std::ranges::transform(all_targets(), names.begin(), name_of);
  return names;
}

void use_kernel(const std::string& name) {
  const auto found = std::ranges::find(all_targets(), name, name_of);
  if (found == all_targets().end()) {
    throw InputError("this CPU has no kernel '{}'. {}", name, suggest(name, available_kernels()));
  }
  active_target() = *found;
  hwy::GetChosenTarget().Update(*found);
}

std::string active_kernel() {
  return name_of(active_target());
}

}  // namespace seqsweep
