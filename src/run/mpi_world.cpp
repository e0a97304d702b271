#include "run/mpi_world.hpp"

#include <algorithm>
#include <boost/mpi/collectives/broadcast.hpp>
#include <boost/mpi/collectives/gather.hpp>
#include <boost/mpi/communicator.hpp>
#include <boost/mpi/environment.hpp>
#include <cstdlib>
#include <list>
#include <numeric>
#include <utility>

namespace seqsweep {
namespace {

namespace mpi = boost::mpi;

enum Tag : std::uint8_t { batch_tag, report_tag, stop_tag };

constexpr int kMaster = 0;

struct Batch {
  std::uint32_t thread = 0;
  std::vector<Task> tasks;

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, thread, tasks); }
};

struct Message {
  int source;
  int tag;
  Bytes bytes;
};

std::optional<Message> poll(const mpi::communicator& world) {
  // Open MPI's first probe only takes in what has arrived, and the second finds it.
  auto status = world.iprobe();
  if (!status) status = world.iprobe();
  if (!status) return std::nullopt;
  Message message{status->source(), status->tag(), Bytes(status->count<char>().value_or(0), '\0')};
  world.recv(message.source, message.tag, message.bytes.data(), static_cast<int>(message.bytes.size()));
  return message;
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
  }

  /// Takes in what is still on its way, so that no rank is left waiting in a send.
  // NOLINTNEXTLINE(bugprone-exception-escape): if MPI fails here, aborting is what ends the other ranks.
  ~MpiTransport() override {
    for (int rank = 1; rank < world_.size(); ++rank) post(rank, stop_tag, {});
    for (int stopped = 1; stopped < world_.size();) {
      const std::optional<Message> message = poll(world_);
      if (!message) local_.receive(backoff_.next());
      if (message && message->tag == stop_tag) ++stopped;
    }
    for (Outgoing& outgoing : outgoing_) outgoing.request.wait();
  }

  [[nodiscard]] std::size_t workers() const override { return first_worker_.back(); }
  [[nodiscard]] double now() const override { return local_.now(); }

  void send(std::size_t worker, std::vector<Task> batch) override {
    const auto rank =
        static_cast<int>(std::ranges::upper_bound(first_worker_, worker) - first_worker_.begin() - 1);
    if (rank == kMaster) return local_.send(worker, std::move(batch));
    post(rank, batch_tag,
         to_bytes(Batch{static_cast<std::uint32_t>(worker - first_worker_[rank]), std::move(batch)}));
    backoff_.reset();
  }

  std::optional<Report> receive(double timeout) override {
    const double deadline = now() + timeout;
    for (double nap = 0;; nap = backoff_.next()) {
      if (std::optional<Report> report = local_.receive(nap)) return report;
      outgoing_.remove_if([](Outgoing& outgoing) { return outgoing.request.test().has_value(); });
      if (const std::optional<Message> message = poll(world_)) {
        backoff_.reset();
        auto report = from_bytes<Report>(message->bytes);
        report.worker += first_worker_[message->source];
        return report;
      }
      if (now() >= deadline) return std::nullopt;
    }
  }

 private:
  struct Outgoing {
    Bytes bytes;
    mpi::request request;
  };

  /// The master never blocks in a send, so a rank that does cannot deadlock with it.
  void post(int rank, Tag tag, Bytes bytes) {
    Outgoing& outgoing = outgoing_.emplace_back(Outgoing{std::move(bytes), {}});
    outgoing.request =
        world_.isend(rank, tag, outgoing.bytes.data(), static_cast<int>(outgoing.bytes.size()));
  }

  const mpi::communicator& world_;
  Transport& local_;
  std::vector<std::size_t> first_worker_;  // Of each rank, and then the total.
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
    world.send(kMaster, tag, bytes.data(), static_cast<int>(bytes.size()));
  };
  Backoff backoff;
  while (true) {
    while (const std::optional<Message> message = poll(world)) {
      if (message->tag == stop_tag) return reply(stop_tag, {});
      auto batch = from_bytes<Batch>(message->bytes);
      local.send(batch.thread, std::move(batch.tasks));
    }
    if (const std::optional<Report> report = local.receive(backoff.next())) {
      reply(report_tag, to_bytes(*report));
      backoff.reset();
    }
  }
}

}  // namespace seqsweep
