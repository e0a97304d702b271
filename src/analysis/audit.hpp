#pragma once

#include "analysis/table.hpp"
#include "seqsweep/dataset.hpp"

namespace seqsweep {

/// For each data set, what could make scores on it optimistic: a row for each check.
Table audit_data(std::span<const Dataset> sets);

/// A row for each record that is identical or similar to another, group by group.
Table list_related_records(std::span<const Dataset> sets);

}  // namespace seqsweep
