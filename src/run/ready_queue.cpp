#include "run/ready_queue.hpp"

#include <algorithm>

namespace seqsweep {

ReadyQueue::ReadyQueue(std::vector<Task> roots, std::size_t workers)
    : roots_(std::move(roots)), family_of_worker_(workers), size_(roots_.size()) {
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
    if (is_new) unclaimed_.push_back(child.affinity);
    family->second.push_back(std::move(child));
  }
  size_ += children.size();
}

ReadyQueue::Families::iterator ReadyQueue::choose_family(std::size_t worker) {
  auto family = families_.find(family_of_worker_[worker]);
  if (family != families_.end()) std::erase(unclaimed_, family->first);
  while (family == families_.end() && !unclaimed_.empty()) {
    family = families_.find(unclaimed_.front());
    unclaimed_.pop_front();
  }
  if (family != families_.end() || !roots_.empty()) return family;
  return std::ranges::max_element(families_, {}, [](const auto& entry) {
    return entry.second.front().cost * static_cast<double>(entry.second.size());
  });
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
  } else {
    task = std::move(family->second.front());
    family->second.pop_front();
    if (family->second.empty()) families_.erase(family);
  }
  family_of_worker_[worker] = task.affinity;
  return task;
}

}  // namespace seqsweep
