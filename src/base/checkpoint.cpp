#include "seqsweep/checkpoint.hpp"

#include <algorithm>

#include "base/task_scope.hpp"
#include "base/thread_clock.hpp"

namespace seqsweep {

Checkpoint::Checkpoint(const Digest& key) : scope_(TaskScope::current()), key_(key) {
  if (scope_ == nullptr) return;
  place_ = scope_->reached_.size();
  const auto found = std::ranges::find(scope_->unreached_, key, &TaskScope::States::value_type::first);
  if (found != scope_->unreached_.end()) {
    saved_ = found->second;
    scope_->reached_.push_back(std::move(*found));
    scope_->unreached_.erase(found);
  }
  started_ = thread_seconds();
  next_save_ = steady_seconds() + scope_->host_.seconds_between_saves(saved_.size());
}

bool Checkpoint::is_due() const {
  return scope_ != nullptr && steady_seconds() >= next_save_;
}

void Checkpoint::save(Bytes state) {
  // The fits that began within this one have ended, and its state holds what they gave.
  scope_->reached_.resize(place_);
  scope_->reached_.emplace_back(key_, std::move(state));
  TaskScope::States all = scope_->reached_;
  all.insert(all.end(), scope_->unreached_.begin(), scope_->unreached_.end());
  const Bytes progress = to_bytes(all);
  scope_->host_.save(progress);
  next_save_ = steady_seconds() + scope_->host_.seconds_between_saves(progress.size());
}

std::size_t Checkpoint::work_to_skip(std::size_t work_done, std::size_t all_work, std::size_t stretches) {
  if (scope_ == nullptr || scope_->host_.trial_seconds() == TaskHost::kNever || work_done >= all_work)
    return 0;
  const double now = thread_seconds();
  const double with_skipped = now + scope_->skipped_seconds_;
  if (last_work_ > 0 && work_done > last_work_)
    paces_.push_back((with_skipped - last_seconds_) / static_cast<double>(work_done - last_work_));
  last_work_ = work_done;
  last_seconds_ = with_skipped;
  const double trial = scope_->host_.trial_seconds() / static_cast<double>(stretches);
  if (paces_.empty() || now - started_ < (paces_.size() < 5 ? 10 * trial : trial)) return 0;
  const std::size_t skipped = (work_done * stretches / all_work + 1) * all_work / stretches - work_done;
  // The median, since the first steps bear the set-up, and a solver may now and then take far longer.
  std::ranges::sort(paces_);
  scope_->skipped_seconds_ += paces_[(paces_.size() - 1) / 2] * static_cast<double>(skipped);
  paces_.clear();
  last_work_ = 0;
  started_ = now;
  return skipped;
}

}  // namespace seqsweep
