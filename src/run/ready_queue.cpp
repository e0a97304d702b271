#include "run/ready_queue.hpp"

#include <algorithm>

namespace seqsweep {

ReadyQueue::ReadyQueue(std::vector<Task> roots, std::size_t workers, const Forecast& forecast)
    : forecast_(forecast), roots_(std::move(roots)), family_of_worker_(workers), size_(roots_.size()) {
  std::ranges::reverse(roots_);
}

void ReadyQueue::add_continuation(Task task) {
  continuations_.push_back(std::move(task));
  ++size_;
}

void ReadyQueue::add_children(std::vector<Task> children) {
  std::ranges::stable_sort(children, std::greater(), &Task::cost);
  for (Task& child : children) {
    const auto [family, is_new] = families_.try_emplace(child.affinity);
    family->second.tasks.push_back(std::move(child));
    if (!is_new) continue;
    unclaimed_.push_back(family->first);
    update_rank(family);
  }
  size_ += children.size();
}

void ReadyQueue::update_rank(Families::iterator family) {
  Family& members = family->second;
  by_next_seconds_.erase({members.next_seconds, family->first});
  if (members.tasks.empty()) {
    families_.erase(family);
    return;
  }
  members.next_seconds = forecast_.seconds_for(members.tasks.front());
  by_next_seconds_.emplace(members.next_seconds, family->first);
}

ReadyQueue::Families::iterator ReadyQueue::choose_family(std::size_t worker) {
  if (families_.empty()) return families_.end();
  const auto longest = families_.find(by_next_seconds_.begin()->second);
  const auto own = families_.find(family_of_worker_[worker]);
  const double most_seconds = longest->second.next_seconds;
  // Leaving a family loses its cached work, so it takes a more pressing task than choosing one does.
  if (own != families_.end() && most_seconds < std::max(seconds_left_ / 8, 2 * own->second.next_seconds))
    return own;
  if (most_seconds >= seconds_left_ / 20) {
    // A fold that is not open yet may hold longer tasks still, and is better than another's family.
    const bool opens_fold =
        !roots_.empty() && longest->second.is_claimed && forecast_.fold_seconds(roots_.back()) > most_seconds;
    return opens_fold ? families_.end() : longest;
  }
  for (; !unclaimed_.empty(); unclaimed_.pop_front()) {
    const auto family = families_.find(unclaimed_.front());
    if (family != families_.end() && !family->second.is_claimed) return family;
  }
  return roots_.empty() ? longest : families_.end();
}

Task ReadyQueue::take(std::size_t worker) {
  --size_;
  Task task;
  if (!continuations_.empty()) {
    task = std::move(continuations_.front());
    continuations_.pop_front();
    return task;
  }
  const auto family = choose_family(worker);
  if (family == families_.end()) {
    task = std::move(roots_.back());
    roots_.pop_back();
    // Results take the place of a million roots.
    if (roots_.size() < roots_.capacity() / 2) roots_.shrink_to_fit();
  } else {
    task = std::move(family->second.tasks.front());
    family->second.tasks.pop_front();
    family->second.is_claimed = true;
    update_rank(family);
  }
  family_of_worker_[worker] = task.affinity;
  return task;
}

}  // namespace seqsweep
