// Turns a Batch into stored rows, a slice at a time.
#pragma once

#include <vector>

#include "engine/write/draft.h"
#include "stemdb/batch.h"

namespace stemdb::engine {

/// The batch must outlive it.
class BatchEncoder {
 public:
  /// Throws invalid_argument or not_found if any row does not suit the schema.
  BatchEncoder(const Schema& schema, const Batch& batch);

  [[nodiscard]] bool done() const { return next_row_ == batch_.times.size(); }

  /// Adds the times and channels of a few megabytes of rows to `out`, but no ids and no fields.
  void encode_slice(Draft& draft, storage::Rows& out);

 private:
  struct Input {
    const BatchColumn* column = nullptr;
    std::size_t next_code = 0;
    std::vector<storage::LabelCode> stored_codes{};  // By the batch's code, once it has been used.
  };

  void check_row_sizes(const Schema& schema) const;
  static void encode_labels(const Channel& channel, Input& input, storage::RowRange range,
                            storage::DictionaryWriter& labels, storage::Column& out);

  const Batch& batch_;
  std::vector<Input> inputs_;  // By channel.
  std::size_t slice_rows_;
  std::size_t next_row_ = 0;
};

}  // namespace stemdb::engine
