#include "run/mpi_world.hpp"

#include <algorithm>
#include <boost/mpi/collectives/all_reduce.hpp>
#include <boost/mpi/collectives/broadcast.hpp>
#include <boost/mpi/collectives/gather.hpp>
#include <boost/mpi/communicator.hpp>
#include <boost/mpi/environment.hpp>
#include <csignal>
#include <cstdlib>
#include <list>
#include <numeric>
#include <set>
#include <utility>

#include "run/dead_ranks.hpp"

namespace seqsweep {
namespace {

namespace mpi = boost::mpi;

enum Tag : std::uint8_t { batch_tag, notice_tag, report_tag, stop_tag };

constexpr int kMaster = 0;
constexpr int kKilledStatus = 128 + SIGKILL;  // As a launcher reports a rank that was killed.

constexpr double kSecondsBetweenRollCalls = 0.1;

/// Something for one thread of a rank.
template <class Content>
struct Addressed {
  std::size_t thread = 0;
  Content content;

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, thread, content); }
};

struct Message {
  int source;
  int tag;
  Bytes bytes;
};

std::optional<Message> poll(const mpi::communicator& world) {
  std::optional<Message> found;
  survives([&] {
    // Open MPI's first probe only takes in what has arrived, and the second finds it.
    auto status = world.iprobe();
    if (!status) status = world.iprobe();
    if (!status) return;
    Message message{status->source(), status->tag(), Bytes(status->count<char>().value_or(0), '\0')};
    world.recv(message.source, message.tag, message.bytes.data(), static_cast<int>(message.bytes.size()));
    found = std::move(message);
  });
  return found;
}

/// Sleeps are short while messages flow, and lengthen while none does.
class Backoff {
 public:
  void reset() { seconds_ = kShortest; }
  double next() { return std::exchange(seconds_, std::min(1.25 * seconds_, kLongest)); }

 private:
  static constexpr double kShortest = 5e-5;
  static constexpr double kLongest = 2e-3;

  double seconds_ = kShortest;
};

class MpiTransport : public Transport {
 public:
  MpiTransport(const mpi::communicator& world, Transport& local) : world_(world), local_(local) {
    mpi::gather(world, local.workers(), first_worker_, kMaster);
    first_worker_.push_back(0);
    std::exclusive_scan(first_worker_.begin(), first_worker_.end(), first_worker_.begin(), std::size_t{0});
    for (int rank = 1; rank < world.size(); ++rank) at_work_.insert(rank);
  }

  // NOLINTNEXTLINE(bugprone-exception-escape): if MPI fails here, aborting is what ends the other ranks.
  ~MpiTransport() override {
    if (!is_stopping_) stop_ranks(kSecondsToAnswer);
    // The others would wait in MPI_Finalize for a rank that has died, until the launcher loses patience.
    if (!at_work_.empty()) mpi::environment::abort(kKilledStatus);
    for (Outgoing& outgoing : outgoing_) survives([&] { outgoing.request.wait(); });
  }

  [[nodiscard]] std::size_t workers() const override { return first_worker_.back(); }
  [[nodiscard]] double now() const override { return local_.now(); }

  void send(std::size_t worker, std::vector<Task> batch) override {
    if (worker < local_.workers()) return local_.send(worker, std::move(batch));
    post_to_worker(worker, batch_tag, std::move(batch));
  }

  void tell(std::size_t worker, Notice notice) override {
    if (worker < local_.workers()) return local_.tell(worker, std::move(notice));
    post_to_worker(worker, notice_tag, std::move(notice));
  }

  std::optional<Report> receive(double timeout) override {
    const double deadline = now() + timeout;
    for (double nap = 0;; nap = backoff_.next()) {
      look_for_deaths();
      if (losses_reported_ < lost_workers_.size())
        return Report{{}, {}, static_cast<std::uint32_t>(lost_workers_[losses_reported_++]),
                      0,  "", Report::Kind::lost};
      if (std::optional<Report> report = local_.receive(nap)) return report;
      outgoing_.remove_if([](Outgoing& outgoing) {
        bool has_gone = true;
        survives([&] { has_gone = outgoing.request.test().has_value(); });
        return has_gone;
      });
      if (const std::optional<Message> message = poll(world_)) {
        backoff_.reset();
        auto report = from_bytes<Report>(message->bytes);
        report.worker += first_worker_[message->source];
        return report;
      }
      if (now() >= deadline) return std::nullopt;
    }
  }

  std::vector<std::size_t> dismiss(double timeout) override {
    stop_ranks(timeout);
    std::vector<std::size_t> silent = lost_workers_;
    for (const int rank : at_work_) add_workers_of(rank, silent);
    return silent;
  }

 private:
  struct Outgoing {
    Bytes bytes;
    mpi::request request;
  };

  void add_workers_of(int rank, std::vector<std::size_t>& workers) const {
    for (std::size_t worker = first_worker_[rank]; worker < first_worker_[rank + 1]; ++worker)
      workers.push_back(worker);
  }

  void look_for_deaths() {
    if (now() < next_roll_call_) return;
    next_roll_call_ = now() + kSecondsBetweenRollCalls;
    for (const int rank : dead_ranks(world_)) {
      if (at_work_.erase(rank) > 0) add_workers_of(rank, lost_workers_);
    }
  }

  /// Takes in what is still on its way, so that no rank is left waiting in a send.
  void stop_ranks(double timeout) {
    if (!std::exchange(is_stopping_, true)) {
      for (const int rank : at_work_) post(rank, stop_tag, {});
    }
    for (const double deadline = now() + timeout; !at_work_.empty() && now() < deadline; look_for_deaths()) {
      const std::optional<Message> message = poll(world_);
      if (!message) local_.receive(backoff_.next());
      if (message && message->tag == stop_tag) at_work_.erase(message->source);
    }
  }

  template <class Content>
  void post_to_worker(std::size_t worker, Tag tag, Content content) {
    const auto rank =
        static_cast<int>(std::ranges::upper_bound(first_worker_, worker) - first_worker_.begin() - 1);
    if (at_work_.contains(rank))
      post(rank, tag, to_bytes(Addressed<Content>{worker - first_worker_[rank], std::move(content)}));
    backoff_.reset();
  }

  /// The master never blocks in a send, so a rank that does cannot deadlock with it.
  void post(int rank, Tag tag, Bytes bytes) {
    Outgoing& outgoing = outgoing_.emplace_back(Outgoing{std::move(bytes), {}});
    const auto size = static_cast<int>(outgoing.bytes.size());
    if (!survives([&] { outgoing.request = world_.isend(rank, tag, outgoing.bytes.data(), size); }))
      outgoing_.pop_back();
  }

  const mpi::communicator& world_;
  Transport& local_;
  std::vector<std::size_t> first_worker_;  // Of each rank, and then the total.
  std::set<int> at_work_;                  // The other ranks that have neither died nor stopped.
  std::vector<std::size_t> lost_workers_;
  std::size_t losses_reported_ = 0;
  double next_roll_call_ = 0;
  bool is_stopping_ = false;
  std::list<Outgoing> outgoing_;
  Backoff backoff_;
};

}  // namespace

struct MpiWorld::State {
  mpi::environment environment{mpi::threading::funneled};
  mpi::communicator world;
};

bool MpiWorld::was_launched() {
  // Set by Open MPI's mpirun, by PMIx and by PMI.
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"},
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

MpiWorld::MpiWorld() : state_(std::make_unique<State>()) {}

MpiWorld::~MpiWorld() = default;

bool MpiWorld::is_master() const {
  return state_->world.rank() == kMaster;
}

std::size_t MpiWorld::ranks() const {
  return state_->world.size();
}

std::size_t MpiWorld::ranks_here() const {
  MPI_Comm here = MPI_COMM_NULL;
  BOOST_MPI_CHECK_RESULT(MPI_Comm_split_type, (state_->world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &here));
  return mpi::communicator(here, mpi::comm_take_ownership).size();
}

std::size_t MpiWorld::sum(std::size_t number) const {
  return mpi::all_reduce(state_->world, number, std::plus<>());
}

void MpiWorld::broadcast(Bytes& bytes) {
  // MPI counts in an int.
  constexpr std::size_t kPiece = 1 << 30;
  std::size_t size = bytes.size();
  mpi::broadcast(state_->world, size, kMaster);
  bytes.resize(size);
  for (std::size_t first = 0; first < size; first += kPiece) {
    mpi::broadcast(state_->world, &bytes[first], static_cast<int>(std::min(kPiece, size - first)), kMaster);
  }
}

std::unique_ptr<Transport> MpiWorld::connect(Transport& local) {
  return std::make_unique<MpiTransport>(state_->world, local);
}

void MpiWorld::serve(Transport& local) {
  const mpi::communicator& world = state_->world;
  mpi::gather(world, local.workers(), kMaster);
  const auto reply = [&](Tag tag, const Bytes& bytes) {
    survives([&] { world.send(kMaster, tag, bytes.data(), static_cast<int>(bytes.size())); });
  };
  Backoff backoff;
  while (true) {
    if (std::ranges::count(dead_ranks(world), kMaster) > 0) {
      std::fputs("seqsweep: rank 0 has died. Run the same command to go on.\n", stderr);
      std::_Exit(kKilledStatus);
    }
    while (const std::optional<Message> message = poll(world)) {
      if (message->tag == stop_tag) return reply(stop_tag, {});
      if (message->tag == batch_tag) {
        auto [thread, batch] = from_bytes<Addressed<std::vector<Task>>>(message->bytes);
        local.send(thread, std::move(batch));
      } else {
        auto [thread, notice] = from_bytes<Addressed<Notice>>(message->bytes);
        local.tell(thread, std::move(notice));
      }
    }
    if (const std::optional<Report> report = local.receive(backoff.next())) {
      reply(report_tag, to_bytes(*report));
      backoff.reset();
    }
  }
}

}  // namespace seqsweep
