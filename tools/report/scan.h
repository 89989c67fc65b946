// Reads a whole store as columns, in bounded memory.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "stemdb/reader.h"

namespace stemdb::tools {

/// Shows progress, under the name `purpose`.
void scan_batches(const Snapshot& store, std::string_view purpose,
                  const std::function<void(const Batch&)>& visit);

const BatchColumn& column_of(const Batch& batch, std::string_view channel);

/// Calls visit(row, code) for each label of each row of a symbol or set column.
template <typename Visit>
void for_each_label(const BatchColumn& column, const Visit& visit) {
  const bool set = !column.sizes.empty();
  const std::size_t rows = set ? column.sizes.size() : column.codes.size();
  for (std::size_t row = 0, next = 0; row < rows; ++row) {
    const std::size_t end = next + (set ? column.sizes[row] : 1);
    for (; next < end; ++next) {
      if (column.has(row)) visit(row, column.codes[next]);
    }
  }
}

/// Calls visit(numbers) for each row that has a value in a column with `width` numbers a row.
template <typename Visit>
void for_each_point(const BatchColumn& column, std::size_t width, const Visit& visit) {
  for (std::size_t row = 0; row * width < column.numbers.size(); ++row) {
    if (column.has(row)) visit(std::span{column.numbers}.subspan(row * width, width));
  }
}

}  // namespace stemdb::tools
