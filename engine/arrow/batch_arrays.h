// A Batch as Arrow's arrays, which take over its memory wherever the two are laid out alike.
#pragma once

#include "engine/arrow/array.h"

namespace stemdb::engine::arrow {

/// Of a batch in a stream, at most. With query::max_batch_weight, it keeps offsets within 32 bits.
inline constexpr std::size_t batch_rows = 65536;

/// Makes null the rows whose flag is 0. Without flags, none is.
Array with_presence(Array array, const std::vector<std::uint8_t>& present);

template <class T>
Array plain_array(std::string name, std::string format, std::vector<T> values) {
  return {std::move(name), std::move(format), values.size(), {buffer_of(std::move(values))}};
}

template <class T>
Array plain_array(std::string name, std::string format,
                  const std::vector<std::optional<T>>& cells) {
  std::vector<T> values;
  std::vector<std::uint8_t> present;
  for (const std::optional<T>& cell : cells) {
    values.push_back(cell.value_or(T{}));
    present.push_back(cell.has_value());
  }
  return with_presence(plain_array(std::move(name), std::move(format), std::move(values)), present);
}

/// Of instants in that zone, or in a simulation of the time since zero.
std::string time_format(const std::string& zone);

/// From a column of a symbol's form.
Array label_array(BatchColumn column);

/// `_id`, `time`, `end` and the columns of the batch, which are those of `schema`, in its order.
std::vector<Array> event_arrays(const Schema& schema, Batch batch);

/// There is at least one column.
Array table_of(std::vector<Array> columns);

}  // namespace stemdb::engine::arrow
