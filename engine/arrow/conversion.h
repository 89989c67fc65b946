// A producer's cells as the columns of a Batch. What would change on the way is refused, with
// invalid_argument or a RowRefusal, in words that follow the column's name.
#pragma once

#include <optional>

#include "engine/arrow/cells.h"
#include "stemdb/batch.h"

namespace stemdb::engine::arrow {

/// With any time in the place of a null.
std::vector<Time> times_of(const Cells& cells, const Schema& schema);

/// The numbers of a record's latitude and longitude, if it has those and nothing else.
std::optional<std::pair<std::size_t, std::size_t>> place_members(const Type& type);

/// For the successive cells of one column.
class ColumnConverter {
 public:
  BatchColumn convert(const Cells& cells, const Channel& channel, Allowance& allowance);

 private:
  void add_labels(const Cells& cells, Allowance& allowance, BatchColumn& out);

  // By place in a dictionary. They are cleared one by one, since it may be far larger than a batch.
  std::vector<std::uint32_t> codes_;
  std::vector<std::size_t> coded_places_;
};

}  // namespace stemdb::engine::arrow
