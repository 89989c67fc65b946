// How a write makes its fields learn: from new events, and from stored ones when a field is added.
#pragma once

#include <memory>
#include <vector>

#include "engine/write/draft.h"
#include "stemdb/writer.h"

namespace stemdb::engine::fields {

class Learning {
 public:
  Learning();
  ~Learning();

  /// Extends each field's column over the rows from `first` on, which are in order of id.
  /// `placements`, if not null, gets an entry for each node chosen.
  void admit(Draft& draft, storage::Rows& rows, std::size_t first,
             std::vector<Placement>* placements);

  /// Hands what was learned to the draft. Call it before anything else reads or changes the draft's
  /// schema or nodes.
  void finish();

 private:
  struct OpenField;

  std::vector<std::unique_ptr<OpenField>> fields_;
};

/// Makes the schema's last field, which is new, learn from the draft's events in order of id, and
/// records their nodes. Reading the events takes about `memory` bytes.
void learn_from_stored_events(Draft& draft, std::size_t memory = std::size_t{32} << 20);

}  // namespace stemdb::engine::fields
