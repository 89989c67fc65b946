// Turns stored rows into the public Event.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "query/source/source.h"
#include "stemdb/event.h"
#include "storage/columns/rows.h"

namespace stemdb::engine {

/// The source must outlive it. For one thread at a time.
class Decoder {
 public:
  explicit Decoder(const query::Source& source);

  Event event(const storage::Rows& rows, std::size_t row);
  /// Overwrites `event`, and reuses what memory it has.
  void read(const storage::Rows& rows, std::size_t row, Event& event);
  /// Likewise for one cell, which is not missing. `channel` is its place in the schema.
  void read_value(std::size_t channel, const storage::Column& column, std::size_t row,
                  Value& value);

 private:
  struct KnownLabel {
    std::size_t column = 0;
    storage::LabelCode code = 0;
    std::optional<std::string> text{};
  };

  storage::LabelReader& texts(std::size_t column);
  /// Valid until the next call.
  std::string_view label(std::size_t column, storage::LabelCode code);

  const query::Source& source_;
  std::vector<std::size_t> by_name_;  // The channels, in the order of an event's values.
  std::vector<KnownLabel> known_;     // A direct-mapped cache.
  std::map<std::size_t, storage::LabelReader> texts_;  // By column.
};

}  // namespace stemdb::engine
