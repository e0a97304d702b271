#include "run/spare_workers.hpp"

#include <algorithm>
#include <utility>

namespace seqsweep {

SpareWorkers::SpareWorkers(Transport& transport) : transport_(transport) {
  for (std::uint32_t worker = 0; worker < transport.workers(); ++worker) unaware_.insert(worker);
}

void SpareWorkers::announce() {
  for (const std::uint32_t worker : std::exchange(unaware_, {})) tell(worker);
}

void SpareWorkers::tell(std::uint32_t worker, Share share) {
  transport_.tell(worker, {!unaware_.contains(worker), std::move(share)});
}

void SpareWorkers::take_offer(const Report& report, std::vector<std::uint32_t>& idle) {
  const Task& offer = report.outcome.children.front();
  const std::size_t items = offer.inputs.size();
  borrowers_.insert(report.id);
  const std::size_t fair_number = (idle.size() + loans_.size() + borrowers_.size() - 1) / borrowers_.size();
  // The longest share sets the time, so workers that would not shorten it stay free for other tasks.
  const std::size_t most_helpers = std::min(idle.size(), fair_number);
  const std::size_t length = (items + most_helpers) / (most_helpers + 1);
  if (idle.empty()) unaware_.insert(report.worker);
  const auto share_from = [&](std::size_t first) {
    return Share{offer.id,
                 static_cast<std::uint32_t>(first),
                 static_cast<std::uint32_t>(std::min(first + length, items)),
                 {}};
  };
  tell(report.worker, share_from(0));
  for (std::size_t first = length; first < items; first += length, idle.pop_back()) {
    const Share share = share_from(first);
    std::vector<Task> batch{offer};
    batch.front().inputs.assign(offer.inputs.begin() + share.first, offer.inputs.begin() + share.last);
    loans_.emplace(idle.back(), Loan{report.id, report.worker, share});
    transport_.send(idle.back(), std::move(batch));
  }
}

Digest SpareWorkers::take_back(Report report) {
  Loan loan = std::move(loans_.extract(report.worker).mapped());
  if (report.kind == Report::Kind::ended && !report.outcome.result.failed) {
    loan.share.results = std::move(report.outcome.result.bytes);
    items_done_ += loan.share.last - loan.share.first;
  }
  tell(loan.borrower, std::move(loan.share));
  return loan.task;
}

}  // namespace seqsweep
