#pragma once

#include <memory>

#include "run/transport.hpp"

namespace seqsweep {

/// A rank that is alive answers well within this.
inline constexpr double kSecondsToAnswer = 60;

/// The ranks of an MPI launch. Each has compute threads, and a main thread that passes messages and
/// otherwise sleeps, because a blocking receive would spin on a core that could compute.
class MpiWorld {
 public:
  /// Whether mpirun or srun started this process. Without a launcher MPI is slow to start, and is not used.
  static bool was_launched();

  MpiWorld();
  ~MpiWorld();
  MpiWorld(const MpiWorld&) = delete;
  MpiWorld& operator=(const MpiWorld&) = delete;

  [[nodiscard]] bool is_master() const;
  [[nodiscard]] std::size_t ranks() const;

  /// How many ranks are on this machine. Every rank must call it.
  [[nodiscard]] std::size_t ranks_here() const;

  /// Of every rank's `number`. Every rank must call it.
  [[nodiscard]] std::size_t sum(std::size_t number) const;

  /// Every rank gets the master's bytes.
  void broadcast(Bytes& bytes);

  /// On the master: one transport over `local` and the threads of all other ranks, which must be in serve().
  /// Its destructor lets them go, or aborts the job if one does not answer.
  std::unique_ptr<Transport> connect(Transport& local);

  /// On the other ranks: passes tasks to `local` and its reports back, until the master lets go.
  void serve(Transport& local);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace seqsweep
