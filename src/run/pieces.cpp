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

/// Returns what `action` throws. MPI aborts the job if an exception unwinds past it, and the message is lost.
std::exception_ptr failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception&) {
    return std::current_exception();
  }
  return nullptr;
}

/// Returns what stopped the master. The other ranks then leave quietly.
std::exception_ptr work_in(MpiWorld* world, const PieceWork& work) {
  constexpr std::size_t kSmallCache = 16 << 20;
  const bool is_master = world == nullptr || world->is_master();
  Bytes prepared;
  std::exception_ptr failure = !is_master ? nullptr : failure_of([&] {
    require_connected(world);
    prepared = work.prepare();
  });
  if (world != nullptr) world->broadcast(prepared);
  if (prepared.empty()) return failure;
  const std::size_t count = thread_count(world, work.threads);
  set_cache_budget(work.reuses_work ? cache_budget_for(world, count) : count * kSmallCache);
  const PieceFunction function = work.start(prepared);
  ThreadTransport threads(count, [&](const Task& task) { return run_piece(function, task); }, kNoCheckpoints);
  if (!is_master) {
    world->serve(threads);
    return nullptr;
  }
  const std::unique_ptr<Transport> ranks = world != nullptr ? world->connect(threads) : nullptr;
  return failure_of([&] { work.lead(ranks ? *ranks : threads); });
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
  std::unique_ptr<MpiWorld> world = MpiWorld::was_launched() ? std::make_unique<MpiWorld>() : nullptr;
  const std::exception_ptr failure = work_in(world.get(), work);
  world.reset();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace seqsweep
