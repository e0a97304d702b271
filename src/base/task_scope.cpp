#include "base/task_scope.hpp"

#include <chrono>

namespace seqsweep {
namespace {

thread_local TaskScope* current_scope = nullptr;

}  // namespace

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

TaskScope::TaskScope(TaskHost& host, std::string_view progress) : host_(host) {
  if (!progress.empty()) unreached_ = from_bytes<States>(progress);
  current_scope = this;
}

TaskScope::~TaskScope() {
  current_scope = nullptr;
}

TaskScope* TaskScope::current() {
  return current_scope;
}

}  // namespace seqsweep
