// How much of a group of dropped events a selection takes, as far as the group can tell.
#pragma once

#include <vector>

#include "query/source/source.h"
#include "stemdb/cursor.h"
#include "storage/derived/dropped_records.h"

namespace stemdb::engine::upkeep {

enum class Taken { none, perhaps_some, all };

class GroupFilter {
 public:
  /// The source has accepted the selection.
  GroupFilter(const query::Source& source, const Selection& selection);

  [[nodiscard]] Taken takes(const storage::DroppedGroup& group) const;

 private:
  struct LabelFilter {
    std::uint32_t column;
    bool is_set;
    /// A label that the store does not know has a code that no event has.
    std::vector<storage::LabelCode> wanted{};
    std::vector<storage::LabelCode> unwanted{};

    [[nodiscard]] Taken takes(const storage::DroppedGroup& group) const;
  };

  void add(const query::Source& source, const Term& term);

  Interval interval_;
  std::vector<LabelFilter> labels_;
  std::vector<GroupFilter> opposites_;  // Of its negated terms.
  bool has_other_terms_ = false;        // Groups know nothing of them.
};

}  // namespace stemdb::engine::upkeep
