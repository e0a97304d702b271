#pragma once

#include "seqsweep/digest.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {

class TaskScope;

/// Lets an iterative fit outlive its process. Outside a run it does nothing.
///
///     Checkpoint checkpoint(digest_of("name", settings, view.fingerprint(), seed.value));
///     checkpoint.restore(epoch, weights);
///     while (epoch < epochs) {
///       train(weights, epoch++);
///       checkpoint.save_when_due(epoch, weights);
///       if (checkpoint.is_cut_short(epoch, epochs)) break;
///     }
///
/// The state must hold all that the steps change, so that a restored fit gives the same bits.
/// Fits may nest, and follow one another.
class Checkpoint {
 public:
  /// `key` must tell this fit from every other of its task.
  explicit Checkpoint(const Digest& key);

  /// Leaves `state` as it is unless an earlier run saved it.
  template <class... State>
  void restore(State&... state) const {
    if (saved_.empty()) return;
    std::stringbuf buffer(saved_);
    boost::archive::binary_iarchive archive(buffer, kArchiveFlags);
    serialize_fields(archive, state...);
  }

  /// Costs one look at the clock, unless a save is due.
  template <class... State>
  void save_when_due(State&... state) {
    if (!is_due()) return;
    std::stringbuf buffer;
    boost::archive::binary_oarchive archive(buffer, kArchiveFlags);
    serialize_fields(archive, state...);
    save(std::move(buffer).str());
  }

  /// True only in the trial fits of `plan`, which has then timed enough of the work. The fit must end at
  /// once, with any valid result.
  [[nodiscard]] bool is_cut_short(std::size_t work_done, std::size_t all_work) {
    return work_to_skip(work_done, all_work, 1) > 0;
  }

  /// The same, for a fit whose pace changes on the way. A trial times the start of each of so many equal
  /// `stretches`, and the fit must jump over the rest of it.
  [[nodiscard]] std::size_t work_to_skip(std::size_t work_done, std::size_t all_work, std::size_t stretches);

 private:
  [[nodiscard]] bool is_due() const;
  void save(Bytes state);

  TaskScope* scope_;
  Digest key_;
  Bytes saved_;
  std::size_t place_ = 0;  // Among the scope's states.
  double started_ = 0;
  std::size_t last_work_ = 0;  // These three serve a trial.
  double last_seconds_ = 0;
  std::vector<double> paces_;
  double next_save_ = 0;
};

}  // namespace seqsweep
