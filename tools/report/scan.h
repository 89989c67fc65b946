// Reads a whole store as columns, in bounded memory.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string_view>

#include "stemdb/reader.h"

namespace stemdb::tools {

/// Reads only those channels. Shows progress, under the name `purpose`.
void scan_batches(const Snapshot& store, const std::vector<std::string>& channels,
                  std::string_view purpose, const std::function<void(const Batch&)>& visit);

/// Calls visit(numbers) for each row that has a value of a channel of numbers, which the batch has.
template <typename Visit>
void for_each_point(const Batch& batch, const Channel& channel, const Visit& visit) {
  const BatchColumn& column =
      *std::ranges::find(batch.columns, channel.name, &BatchColumn::channel);
  const std::size_t width = channel.numbers_per_value();
  for (std::size_t row = 0; row * width < column.numbers.size(); ++row) {
    if (column.has(row)) visit(std::span{column.numbers}.subspan(row * width, width));
  }
}

}  // namespace stemdb::tools
