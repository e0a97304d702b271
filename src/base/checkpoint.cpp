#include "seqsweep/checkpoint.hpp"

#include <algorithm>

#include "base/task_scope.hpp"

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
  started_ = steady_seconds();
  next_save_ = started_ + scope_->host_.seconds_between_saves(saved_.size());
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

bool Checkpoint::is_cut_short(std::size_t work_done, std::size_t all_work) {
  if (scope_ == nullptr || work_done == 0 || work_done >= all_work) return false;
  const double elapsed = steady_seconds() - started_;
  const double with_skipped = elapsed + scope_->skipped_seconds_;
  // The first steps bear the set-up, so the second half of the trial gives the pace.
  if (elapsed < scope_->host_.trial_seconds() / 2 || marked_work_ == 0) {
    marked_work_ = work_done;
    marked_seconds_ = with_skipped;
  }
  if (elapsed < scope_->host_.trial_seconds() || work_done <= marked_work_) return false;
  scope_->skipped_seconds_ += (with_skipped - marked_seconds_) * static_cast<double>(all_work - work_done) /
                              static_cast<double>(work_done - marked_work_);
  return true;
}

}  // namespace seqsweep
