#pragma once

namespace seqsweep {

/// Saves or loads the fields, in order, for a `serialize` member. It needs no Boost header.
template <class Archive, class... Fields>
void serialize_fields([[maybe_unused]] Archive& archive, Fields&... fields) {
  (void)(archive & ... & fields);
}

}  // namespace seqsweep
