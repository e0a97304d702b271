#pragma once

#include <map>

#include "run/transport.hpp"

namespace seqsweep {

/// Workers under a virtual clock, for trying the scheduler on clusters of any size.
class SimulatedTransport : public Transport {
 public:
  struct Network {
    double latency = 0;         ///< Of a message, either way.
    double master_seconds = 0;  ///< What each message costs the master, which handles one at a time.
  };

  using Duration = std::function<double(const Task&)>;

  SimulatedTransport(std::size_t workers, Network network, TaskFunction run, Duration duration)
      : free_at_(workers), network_(network), run_(std::move(run)), duration_(std::move(duration)) {}

  [[nodiscard]] std::size_t workers() const override { return free_at_.size(); }
  [[nodiscard]] double now() const override { return now_; }

  void send(std::size_t worker, std::vector<Task> batch) override {
    ++batches_;
    now_ += network_.master_seconds;
    for (const Task& task : batch) {
      const double seconds = duration_(task);
      busy_seconds_ += seconds;
      free_at_[worker] = std::max(free_at_[worker], now_ + network_.latency) + seconds;
      arrivals_.emplace(free_at_[worker] + network_.latency,
                        Report{task.id, run_(task), static_cast<std::uint32_t>(worker), seconds, ""});
    }
  }

  void tell(std::size_t /*worker*/, Notice /*notice*/) override { now_ += network_.master_seconds; }

  std::optional<Report> receive(double timeout) override {
    if (arrivals_.empty() || arrivals_.begin()->first > now_ + timeout) {
      now_ += timeout;
      return std::nullopt;
    }
    now_ = std::max(now_, arrivals_.begin()->first) + network_.master_seconds;
    return std::move(arrivals_.extract(arrivals_.begin()).mapped());
  }

  /// The worker dies now, with all that it was sent.
  void kill(std::uint32_t worker) {
    std::erase_if(arrivals_, [&](const auto& arrival) { return arrival.second.worker == worker; });
    arrivals_.emplace(now_, Report{{}, {}, worker, 0, "", Report::Kind::lost});
  }

  [[nodiscard]] std::size_t batches() const { return batches_; }
  [[nodiscard]] double efficiency() const { return busy_seconds_ / (now_ * static_cast<double>(workers())); }

 private:
  std::vector<double> free_at_;
  Network network_;
  TaskFunction run_;
  Duration duration_;
  double now_ = 0;
  std::multimap<double, Report> arrivals_;
  std::size_t batches_ = 0;
  double busy_seconds_ = 0;
};

}  // namespace seqsweep
