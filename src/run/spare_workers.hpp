#pragma once

#include <unordered_map>
#include <unordered_set>

#include "run/transport.hpp"

namespace seqsweep {

/// Lends workers that have no task to the running tasks that offer work, such as a generation of wolves.
/// What finds no worker, or loses it, goes back to its task, so a task never waits for more than a share.
class SpareWorkers {
 public:
  explicit SpareWorkers(Transport& transport);

  /// Lets the tasks know that an offer is worth making.
  void announce();

  /// Deals out the offer, and takes the workers that it lends from `idle`.
  void take_offer(const Report& report, std::vector<std::uint32_t>& idle);

  [[nodiscard]] bool is_lent(std::uint32_t worker) const { return loans_.contains(worker); }

  /// Passes on what a lent worker has found, or that it has failed. Returns the task that it served.
  Digest take_back(Report report);

  /// The task will make no further offer.
  void forget(const Digest& task) { borrowers_.erase(task); }

  [[nodiscard]] std::size_t items_done() const { return items_done_; }

 private:
  struct Loan {
    Digest task;
    std::uint32_t borrower;
    Share share;
  };

  void tell(std::uint32_t worker, Share share = {});

  Transport& transport_;
  std::unordered_set<std::uint32_t> unaware_;
  std::unordered_set<Digest> borrowers_;
  std::unordered_map<std::uint32_t, Loan> loans_;
  std::size_t items_done_ = 0;
};

}  // namespace seqsweep
