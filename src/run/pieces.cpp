#include "run/pieces.hpp"

#include <algorithm>

#include "run/launch.hpp"
#include "run/thread_transport.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/error.hpp"

namespace seqsweep {
namespace {

// The first byte of a failure's message.
constexpr char kBadInputMark = 'i';
constexpr char kFailureMark = 'f';

// As for so many workers that checkpoints, which nobody would keep, are as rare as can be.
constexpr std::size_t kNoCheckpoints = 1'000'000;

Outcome run_piece(const PieceFunction& function, const Task& task) {
  try {
    return {{false, function(task.carried)}, {}, {}};
  } catch (const InputError& error) {
    return {{true, kBadInputMark + std::string(error.what())}, {}, {}};
  } catch (const std::exception& error) {
    return {{true, kFailureMark + std::string(error.what())}, {}, {}};
  }
}

/// Empty on the other ranks when the master has failed, and they are to leave quietly.
Bytes prepare_everywhere(MpiWorld* world, const PieceWork& work) {
  Bytes prepared;
  try {
    if (world == nullptr || world->is_master()) {
      require_connected(world);
      prepared = work.prepare();
    }
  } catch (const std::exception&) {
    if (world != nullptr) world->broadcast(prepared);
    throw;
  }
  if (world != nullptr) world->broadcast(prepared);
  return prepared;
}

}  // namespace

PieceQueue::PieceQueue(Transport& transport, std::function<void(Bytes)> take_result)
    : transport_(transport), take_result_(std::move(take_result)), loads_(transport.workers()) {}

void PieceQueue::add(Bytes piece) {
  while (std::ranges::min(loads_) >= 2 || added_ - passed_on_ >= 8 * loads_.size()) wait_for_one();
  const auto idlest = std::ranges::min_element(loads_);
  ++*idlest;
  std::vector<Task> batch(1);
  batch[0].id.low = added_++;
  batch[0].carried = std::move(piece);
  transport_.send(idlest - loads_.begin(), std::move(batch));
}

void PieceQueue::finish() {
  while (passed_on_ < added_) wait_for_one();
}

void PieceQueue::wait_for_one() {
  std::optional<Report> report = transport_.receive(1);
  if (report && report->kind == Report::Kind::lost) throw std::runtime_error("a rank has died");
  if (!report || report->kind != Report::Kind::ended) return;
  --loads_[report->worker];
  early_[report->id.low] = std::move(report->outcome.result);
  while (auto next = early_.extract(passed_on_)) {
    ++passed_on_;
    TaskResult& result = next.mapped();
    if (result.failed && result.bytes.front() == kBadInputMark)
      throw InputError("{}", result.bytes.substr(1));
    if (result.failed) throw std::runtime_error(result.bytes.substr(1));
    take_result_(std::move(result.bytes));
  }
}

void share_pieces(const PieceWork& work) {
  constexpr std::size_t kSmallCache = 16 << 20;
  const std::unique_ptr<MpiWorld> world = MpiWorld::was_launched() ? std::make_unique<MpiWorld>() : nullptr;
  const Bytes prepared = prepare_everywhere(world.get(), work);
  if (prepared.empty()) return;
  const std::size_t count = thread_count(world.get(), work.threads);
  set_cache_budget(work.reuses_work ? cache_budget_for(world.get(), count) : count * kSmallCache);
  const PieceFunction function = work.start(prepared);
  ThreadTransport threads(count, [&](const Task& task) { return run_piece(function, task); }, kNoCheckpoints);
  if (!world) return work.lead(threads);
  if (!world->is_master()) return world->serve(threads);
  work.lead(*world->connect(threads));
}

}  // namespace seqsweep
