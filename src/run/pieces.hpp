#pragma once

#include <map>

#include "run/transport.hpp"

namespace seqsweep {

using PieceFunction = std::function<Bytes(const Bytes& piece)>;

/// Has workers turn pieces into results, and passes those on in the order of the pieces. Only a few are under
/// way at a time, so a stream of any length takes little memory. What a worker throws is thrown here.
class PieceQueue {
 public:
  PieceQueue(Transport& transport, std::function<void(Bytes)> take_result);

  void add(Bytes piece);

  /// Waits for all results.
  void finish();

 private:
  void wait_for_one();

  Transport& transport_;
  std::function<void(Bytes)> take_result_;
  std::vector<std::size_t> loads_;
  std::map<std::uint64_t, TaskResult> early_;
  std::uint64_t added_ = 0;
  std::uint64_t passed_on_ = 0;
};

/// A command that does the same to many pieces, and keeps no journal.
struct PieceWork {
  std::function<Bytes()> prepare;                             ///< On the master. All ranks get its result.
  std::function<PieceFunction(const Bytes& prepared)> start;  ///< On every rank.
  std::function<void(Transport&)> lead;                       ///< On the master.
  unsigned threads = 0;
  bool reuses_work = false;  ///< Whether caches pay.
};

/// Runs it on this process's threads, or on all ranks when a launcher started it.
void share_pieces(const PieceWork& work);

}  // namespace seqsweep
