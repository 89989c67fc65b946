// Many events as columns: the fastest way in and out of a store.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stemdb/event.h"

namespace stemdb {

/// One channel's values. A row that lacks the channel still takes its place in `codes`, `sizes` or
/// `numbers`, with any content.
///
///   symbol, text   one of `codes` per row, an index into `labels`
///   set            one of `sizes` per row, and that many of `codes`
///   number         one of `numbers` per row
///   vector, bits   `dimensions` of `numbers` per row; a bit is 0 or 1
///   geo            latitude and longitude in `numbers`
///   a field        the node's id in `codes` (output only)
struct BatchColumn {
  std::string channel{};
  std::vector<std::uint8_t> present{};  ///< One flag per row. Empty if every row has a value.
  std::vector<std::string> labels{};
  std::vector<std::uint32_t> codes{};
  std::vector<std::uint32_t> sizes{};
  std::vector<double> numbers{};

  [[nodiscard]] bool has(std::size_t row) const { return present.empty() || present[row] != 0; }
};

struct Batch {
  std::vector<EventId> ids{};  ///< Ignored by append.
  std::vector<Time> times{};
  std::vector<std::optional<Time>> ends{};  ///< One per row. Empty if no row has an end.
  std::vector<BatchColumn> columns{};
};

}  // namespace stemdb
